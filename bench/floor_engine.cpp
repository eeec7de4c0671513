// Stands in for the engine, to measure what no engine that visits each access can go below.
//
// By default it discards the records, which leaves the cost of writing them. With TBDA_FLOOR=cells
// it keeps the last write and the last read of each 8 bytes, and counts the pairs of references. It
// knows no calls, loops, carriers or distances, and no earlier reads.
#include <sys/mman.h>

#include <array>
#include <cstdlib>
#include <new>
#include <utility>
#include <vector>

#include "runtime/engine/engine.h"

namespace tbda::engine {
namespace {

using abi::Op;
using abi::Word;

class Cells {
 public:
  Cells() {
    void* memory = mmap(nullptr, count * sizeof(Cell), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    cells_ = static_cast<Cell*>(memory);
  }

  void prefetch(Word address) const { __builtin_prefetch(&cell(address)); }

  void access(Word head, Word address) {
    Cell& found = cell(address);
    const Word reference = abi::index_of(head) % references;
    ++pairs_[reference][found.write % references];
    found.read = ++time_ * references + reference;
    // The stream does not tell reads from writes, and a write would cost no less.
    found.write = found.read;
  }

 private:
  struct Cell {
    Word write;
    Word read;
  };

  static constexpr Word count = Word{1} << 28;  // addresses that are 2 GB apart share one
  static constexpr Word references = 64;

  Cell& cell(Word address) const { return cells_[address / sizeof(Word) % count]; }

  Cell* cells_;
  Word time_ = 0;
  std::array<std::array<Word, references>, references> pairs_{};
};

}  // namespace

struct Engine::Parts {
  explicit Parts(format::ScriptLookup scripts) : expander(std::move(scripts)) {}

  void visit(std::span<const Word> events) {
    constexpr std::size_t lookahead = 96;
    for (std::size_t at = 0; at < events.size();) {
      const Op op = abi::op_of(events[at]);
      if (op == Op::access) [[likely]] {
        if (at + lookahead + 1 < events.size()) cells.prefetch(events[at + lookahead + 1]);
        cells.access(events[at], events[at + 1]);
        at += 2;
        continue;
      }
      if (op == Op::range) ranges.push_back({events[at], events[at + 1], events[at + 2]});
      if (op == Op::sweep) sweep(events[at + 1]);
      at += abi::record_size(events[at]);
    }
  }

  void sweep(Word iterations) {
    for (const auto& [head, first, stride] : ranges) {
      for (Word step = 0; step < (stride == 0 ? 1 : iterations); ++step)
        cells.access(head, first + step * stride);
    }
    ranges.clear();
  }

  const bool keeps_cells = std::getenv("TBDA_FLOOR") != nullptr;
  format::ScriptExpander expander;
  Cells cells;
  std::vector<std::array<Word, 3>> ranges;
};

// NOLINTNEXTLINE(performance-unnecessary-value-param): as the engine declares it
Engine::Engine(FunctionLookup /*lookup*/, Options options)
    : parts_(std::make_unique<Parts>(std::move(options.scripts))) {}

Engine::~Engine() = default;

void Engine::consume(std::span<const Word> records) {
  while (parts_->keeps_cells && !records.empty()) {
    const auto [events, taken] = parts_->expander.expand(records);
    parts_->visit(events);
    records = records.subspan(taken);
  }
}

void Engine::prefault() {}
void Engine::forget_memory() {}
format::Profile Engine::profile(bool /*is_cut_short*/) { return {}; }
bool Engine::wants_accesses() const { return true; }
bool Engine::is_skipping() const { return !parts_->keeps_cells; }
std::string Engine::whereabouts() const { return ""; }

}  // namespace tbda::engine
