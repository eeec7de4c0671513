// Stands in for the engine, to measure what the definition of a dependence costs by itself.
//
// By default it discards the records, which leaves the cost of writing them. With TBDA_FLOOR=pairs
// it keeps the last write of each cell and the latest read by each reference, and counts each pair
// by its references and its carrier. It keeps no contexts, scalars, distances, probabilities or
// liveness, and only one read where an exact count needs one for each carrier. It follows neither
// exceptions nor `longjmp`, which the benchmarks do without.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/engine/decoder.h"
#include "runtime/engine/engine.h"
#include "runtime/engine/shadow/lookahead.h"

namespace tbda::engine {
namespace {

using abi::Op;

struct Reference {
  Index id;
  bool is_write;
  Shape shape;
  Word size;
};

/// Time is a plain count of the iterations so far.
class Pairs {
 public:
  Shadow& shadow() { return shadow_; }

  void enter_loop() { loops_.push_back({++now_.bits, now_.bits}); }
  void advance() { loops_.back().iteration_start = ++now_.bits; }
  void leave_loop() { loops_.pop_back(); }

  [[gnu::always_inline]] void access(const Reference& reference, Word address) {
    Cell* cell = shadow_.fit(address, reference.shape);
    cell != nullptr ? access(reference, *cell) : access(reference, address, reference.size);
  }
  void access(const Reference& reference, Word address, Word size) {
    shadow_.for_each_cell(address, size, [&](Cell& cell, Word) { access(reference, cell); });
  }

 private:
  struct Loop {
    Word start;
    Word iteration_start;
  };

  [[gnu::always_inline]] void access(const Reference& reference, Cell& cell) {
    const Stamp stamp = Stamp::of(reference.id, now_);
    count(cell.writer(), reference);
    if (!reference.is_write) return add_read(cell.readers, stamp);
    for (const Stamp read : cell.readers.stamps()) count(read, reference);
    cell.readers.clear(shadow_.pool());
    cell.set_writer(stamp);
  }

  /// Edges that share a counter are not told apart.
  [[gnu::always_inline]] void count(Stamp source, const Reference& sink) {
    const Word time = source.time().bits;
    const Loop* loop = &loops_.back();
    while (loop->start > time) --loop;
    const Word carrier = time < loop->iteration_start ? loop - loops_.data() : 0;
    ++counts_[(source.site() + 16 * sink.id + carrier) % counts_.size()];
  }

  [[gnu::always_inline]] void add_read(Readers& readers, Stamp stamp) {
    if (readers.is_empty()) {
      readers = Readers(stamp);
      return;
    }
    const std::span<Stamp> reads = readers.stamps();
    const auto own = std::ranges::find(reads, stamp.site(), &Stamp::site);
    if (own != reads.end()) {
      *own = stamp;
    } else if (readers.is_short_list()) {
      readers.insert(reads.size(), stamp, shadow_.pool());
    } else if (readers.is_in_place()) {
      readers = Readers(reads.front(), stamp, shadow_.pool());
    }
  }

  Shadow shadow_;
  Time now_;
  std::vector<Loop> loops_{{0, 0}};
  std::array<Word, 1 << 12> counts_{};
};

}  // namespace

struct Engine::Parts {
  Parts(FunctionLookup functions, format::ScriptLookup scripts)
      : lookup(std::move(functions)), decoder(std::move(scripts)) {}

  void consume(const Word* record, const Word* end) {
    lookahead.restart(record);
    while (record < end) {
      for (const Word* stop = lookahead.pass(record, end); record < stop;) {
        const Layout& layout = decoder.layout_of(record, end);
        for (const Event* event = layout.events.data(); event->op != Event::end; ++event) {
          event->op == Op::access ? pairs.access(running[event->index], event->operand(record, 0))
                                  : execute(*event, record);
        }
        record += layout.size;
      }
    }
  }

  [[gnu::always_inline]] void execute(const Event& event, const Word* record) {
    const auto operand = [&](unsigned number) { return event.operand(record, number); };
    switch (event.op) {
      case Op::access_bytes:
        return pairs.access(running[event.index], operand(0), operand(1));
      case Op::loop_enter:
        return pairs.enter_loop();
      case Op::loop_next:
        return pairs.advance();
      case Op::loop_done:
      case Op::loop_last:
      case Op::loop_break:
        return pairs.leave_loop();
      case Op::enter:
        return callers.push_back(
            std::exchange(running, references_of(abi::index_of(event.head(record)))));
      case Op::leave:
        running = callers.back();
        return callers.pop_back();
      case Op::allocate:
        heap[operand(0)] = operand(1);
        return;
      case Op::release:
        return pairs.shadow().forget(operand(0), std::exchange(heap[operand(0)], 0));
      case Op::range:
        if (running[event.index].size > 0)
          ranges.push_back({&running[event.index], operand(0), operand(1)});
        return;
      case Op::sweep:
        return sweep(operand(0));
      default:
        return;
    }
  }

  void sweep(Word iterations) {
    for (Word step = 0; step < iterations; ++step) {
      for (const auto& [reference, first, stride] : ranges)
        pairs.access(*reference, first + step * stride);
      pairs.advance();
    }
    ranges.clear();
  }

  /// Those of scalars have no size.
  const Reference* references_of(std::uint32_t function) {
    if (function >= references.size()) references.resize(function + 1);
    if (references[function]) return references[function]->data();
    std::vector<Reference>& known = references[function].emplace();
    for (const format::Reference& notes : lookup(function)->references) {
      const Word size = notes.storage == format::Storage::memory ? notes.size : 0;
      known.push_back({++latest_id, notes.is_write, Shape(size), size});
    }
    return known.data();
  }

  struct Range {
    const Reference* reference;
    Word first;
    Word stride;
  };

  const bool counts_pairs = std::getenv("TBDA_FLOOR") != nullptr;
  FunctionLookup lookup;
  Decoder decoder;
  Pairs pairs;
  Timeline no_timeline;
  Lookahead lookahead{pairs.shadow(), no_timeline};
  std::vector<std::optional<std::vector<Reference>>> references;  // of each function
  Index latest_id = 0;
  const Reference* running = nullptr;
  std::vector<const Reference*> callers;
  std::vector<Range> ranges;
  std::unordered_map<Word, Word> heap;
};

Engine::Engine(FunctionLookup lookup, Options options)
    : parts_(std::make_unique<Parts>(std::move(lookup), std::move(options.scripts))) {}

Engine::~Engine() = default;

void Engine::consume(std::span<const Word> records) {
  if (parts_->counts_pairs) parts_->consume(records.data(), records.data() + records.size());
}

void Engine::prefault() { parts_->pairs.shadow().prefault(); }
void Engine::forget_memory() {}
format::Profile Engine::profile(bool /*is_cut_short*/) { return {}; }
bool Engine::wants_accesses() const { return true; }
bool Engine::is_skipping() const { return !parts_->counts_pairs; }
std::string Engine::whereabouts() const { return ""; }

}  // namespace tbda::engine
