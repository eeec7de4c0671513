#include "runtime/engine/shadow/lookahead.h"

namespace tbda::engine {

void Lookahead::step(std::span<const Word, words> coming) {
  for (const Cell* cell : std::span(cells_).first(cell_count_)) cell->readers.prefetch();

  constexpr Word lowest_address = 1 << 22;
  std::array<Word, words> addresses;
  std::size_t address_count = 0;
#pragma GCC unroll 8
  for (const Word word : coming) {
    addresses[address_count] = word;
    address_count += word >= lowest_address ? 1 : 0;
  }

  std::size_t count = 0;
  for (const Word address : std::span(addresses).first(address_count)) {
    if (const Cell* cell = shadow_.prefetch(address)) cells_[count++] = cell;
  }
  cell_count_ = count;
}

}  // namespace tbda::engine
