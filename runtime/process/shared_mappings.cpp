// The table takes no lock and no memory from the arena, since it has to outlast a fork. It errs
// towards calling too much shared: a mapping stays whole until all of it goes at once.
#include "runtime/process/shared_mappings.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <span>

#include "runtime/process/process.h"
#include "runtime/process/thread.h"

namespace tbda::process {
namespace {

using abi::Word;

struct Mapping {
  std::atomic<Word> begin = 0;  // 0 in a free entry
  std::atomic<Word> end = 0;
};

constinit std::array<Mapping, 1024> mappings;
constinit std::atomic<std::size_t> used_mappings = 0;

void move_outwards(std::atomic<Word>& bound, Word wanted, bool is_upper) {
  for (Word old = bound; is_upper ? old < wanted : old > wanted;) {
    if (bound.compare_exchange_weak(old, wanted)) return;
  }
}

}  // namespace

void add_shared_mapping(const void* address, std::size_t size) {
  const auto begin = reinterpret_cast<Word>(address);
  std::size_t index = 0;
  for (Word vacant = 0; !mappings[index].begin.compare_exchange_strong(vacant, begin); vacant = 0) {
    if (index + 1 == mappings.size()) break;  // the last entry spans all that find no room
    ++index;
  }
  move_outwards(mappings[index].begin, begin, false);
  move_outwards(mappings[index].end, begin + size, true);
  move_outwards(used_mappings, index + 1, true);
}

bool end_shared_mappings(const void* address, std::size_t size) {
  const auto begin = reinterpret_cast<Word>(address);
  bool was_shared = false;
  for (Mapping& mapping : std::span(mappings).first(used_mappings)) {
    const Word first = std::max<Word>(begin, mapping.begin);
    const Word end = std::min<Word>(begin + size, mapping.end);
    if (first >= end) continue;
    was_shared = true;
    if (Process::is_started()) {
      run_privately([&] { Process::current().note_shared(first, end - first); });
    }
    if (first == mapping.begin && end == mapping.end) {
      mapping.end = 0;
      mapping.begin = 0;
    }
  }
  return was_shared;
}

bool has_had_shared_mappings() { return used_mappings > 0; }

void for_each_shared_mapping(const std::function<void(Word, Word)>& visit) {
  for (const Mapping& mapping : std::span(mappings).first(used_mappings)) {
    const Word begin = mapping.begin;
    const Word end = mapping.end;
    if (begin != 0 && begin < end) visit(begin, end - begin);
  }
}

}  // namespace tbda::process
