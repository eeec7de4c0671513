#include "runtime/engine/engine.h"

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/engine/accesses.h"
#include "runtime/engine/regions.h"
#include "runtime/engine/stack.h"

namespace tbda::engine {

using abi::Op;
using format::require;

class Engine::Interpreter {
 public:
  Interpreter(FunctionLookup lookup, format::Pairs pairs, std::size_t spare_segments)
      : contexts_(std::move(lookup)),
        accesses_(contexts_, timeline_, shadow_, pairs),
        pairs_(pairs),
        spare_segments_(spare_segments),
        segment_limit_(spare_segments) {}

  void consume(std::span<const Word> records) {
    if (std::exchange(has_failed_, true)) return;
    const Word* const end = records.data() + records.size();
    for (const Word* record = records.data(); record != end;) {
      const Op op = abi::op_of(*record);
      const int operands = abi::operand_count(op);
      require(operands >= 0 && operands < end - record, "event");
      execute(op, abi::index_of(*record), record + 1);
      record += 1 + operands;
      if (timeline_.segment_count() >= segment_limit_) collect_segments();
    }
    has_failed_ = false;
  }

  format::Profile profile() const {
    format::Profile profile;
    profile.pairs = pairs_;
    contexts_.store(profile);
    stack_.store(profile);
    accesses_.edges().store(profile);
    regions_.store(profile);
    return profile;
  }

 private:
  struct Range {
    Index reference;
    Word first;
    Word stride;
  };

  /// No program has an object that wraps around, or that is larger than its address space.
  static Word checked(Word address, Word size) {
    require(size < Word{1} << 47 && address <= ~Word{0} - size - WordHistory::size, "size");
    return size;
  }

  void execute(Op op, Index index, const Word* operands) {
    switch (op) {
      case Op::access:
        return access(index, operands[0], std::nullopt);
      case Op::access_bytes:
        return access(index, operands[0], checked(operands[0], operands[1]));
      case Op::scalar:
        return access(index, 0, std::nullopt);

      case Op::loop_enter:
        return stack_.enter_loop(index);
      case Op::loop_reenter:
        return stack_.enter_loop(index, true);
      case Op::loop_next:
        return stack_.advance(index);
      case Op::loop_done:
        return stack_.leave_loop(index, Exit::top_test);
      case Op::loop_last:
        return stack_.leave_loop(index, Exit::bottom_test);
      case Op::loop_break:
        return stack_.leave_loop(index, Exit::early);
      case Op::repeat:
        return stack_.repeat();

      case Op::call:
        return stack_.call(index, std::nullopt);
      case Op::call_indirect:
        return stack_.call(index, operands[0]);
      case Op::enter:
        return stack_.enter(index, operands[0], operands[1]);
      case Op::leave:
        return stack_.leave();
      case Op::resume:
        return stack_.resume(index, operands[0], operands[1]);

      case Op::local:
      case Op::stack_allocate:
        return stack_.add_local(operands[0], checked(operands[0], operands[1]));
      case Op::forget:
        return shadow_.forget(operands[0], checked(operands[0], operands[1]));
      case Op::allocate:
        heap_[operands[0]] = checked(operands[0], operands[1]);
        return shadow_.forget(operands[0], operands[1]);
      case Op::adopt:
        heap_[operands[0]] = checked(operands[0], operands[1]);
        return;
      case Op::release:
        return release(index, operands[0]);
      case Op::reallocate:
        return reallocate(operands[0], operands[1], checked(operands[1], operands[2]));

      case Op::region:
        require(stack_.body().notes != nullptr, "region");
        regions_.start(stack_.body(), index);
        return timeline_.start_region();
      case Op::parameter:
        return regions_.report(index, static_cast<std::int64_t>(operands[0]));

      case Op::range:
        return ranges_.push_back({index, operands[0], operands[1]});
      case Op::sweep:
        return sweep(index, operands[0]);

      case Op::pause:
      case Op::unpause:
        is_paused_ = op == Op::pause;
    }
  }

  Sink execution_of(Index reference) {
    Site& site = stack_.site(reference);
    ++site.counts.executions;
    return {site, stack_.add_work()};
  }

  void access(Index reference, Word address, std::optional<Word> size) {
    stack_.end_call();
    if (is_paused_) return;
    const Sink sink = execution_of(reference);
    if (sink.site.slot != none) return accesses_.scalar(sink, stack_.scalar(sink.site.slot));
    accesses_.memory(sink, address, size.value_or(sink.site.size));
  }

  void sweep(Index loop, Word count) {
    for (Word iteration = 0; iteration < count; ++iteration) {
      for (const auto& [reference, first, stride] : ranges_) {
        access(reference, first + iteration * stride, std::nullopt);
      }
      stack_.advance(loop);
    }
    ranges_.clear();
  }

  Word take_heap_size(Word address) {
    const auto object = heap_.extract(address);
    return object.empty() ? 0 : object.mapped();
  }

  void release(Index reference, Word address) {
    const Word size = take_heap_size(address);
    if (reference != none) {
      stack_.end_call();
      if (!is_paused_) accesses_.last_write(execution_of(reference), address, size);
    }
    shadow_.forget(address, size);
  }

  void reallocate(Word from, Word to, Word size) {
    const Word old_size = take_heap_size(from);
    const Word moved = std::min(old_size, size);
    shadow_.forget(from + moved, old_size - moved);
    shadow_.move(from, to, moved);
    shadow_.forget(to + moved, size - moved);
    heap_[to] = size;
  }

  template <class Visit>
  void for_each_stamp(Visit visit) {
    shadow_.for_each_stamp(visit);
    for (Cell& cell : stack_.scalars()) {
      visit(cell.writer);
      std::ranges::for_each(cell.readers.stamps(), visit);
    }
  }

  /// Reclaims the segments that no stamp names, so that memory does not grow with running time.
  [[gnu::noinline]] void collect_segments() {
    Renumbering renumbering(timeline_.segment_count());
    for_each_stamp([&](Stamp stamp) { renumbering.keep(stamp.time().segment()); });
    timeline_.compact(renumbering);
    for_each_stamp([&](Stamp& stamp) { stamp = renumbering(stamp); });
    // The next pass is paid for by new segments in proportion to what it will visit.
    const std::size_t kept = timeline_.segment_count();
    segment_limit_ =
        kept + kept / 4 + spare_segments_ * (1 + shadow_.pool().used_bytes() / (16 << 20));
  }

  Contexts contexts_;
  Timeline timeline_;
  Shadow shadow_;
  Stack stack_{contexts_, timeline_, shadow_};
  Accesses accesses_;
  Regions regions_;
  std::unordered_map<Word, Word> heap_;  // the size of each object, by its address
  std::vector<Range> ranges_;
  format::Pairs pairs_;
  std::size_t spare_segments_;
  std::size_t segment_limit_;
  bool is_paused_ = false;
  bool has_failed_ = false;
};

Engine::Engine(FunctionLookup lookup, format::Pairs pairs, std::size_t spare_segments)
    : interpreter_(std::make_unique<Interpreter>(std::move(lookup), pairs, spare_segments)) {}

Engine::~Engine() = default;

void Engine::consume(std::span<const abi::Word> records) { interpreter_->consume(records); }

format::Profile Engine::profile() const { return interpreter_->profile(); }

}  // namespace tbda::engine
