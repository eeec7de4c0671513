// The history of 1, 2, 4 or 8 aligned bytes that have always been accessed together.
#pragma once

#include <bit>
#include <cstdint>

#include "runtime/engine/shadow/readers.h"
#include "runtime/engine/time/stamp.h"

namespace tbda::engine {

inline constexpr unsigned widest_shift = 3;
inline constexpr Word widest_cell = Word{1} << widest_shift;

/// What it takes for accesses of some size to fit a cell.
struct Shape {
  Shape() = default;
  explicit Shape(Word size) {
    if (size > widest_cell || !std::has_single_bit(size)) return;
    misalignment = size - 1;
    code = widest_shift - std::countr_zero(size);
  }

  bool fits(Word address) const { return code <= widest_shift && (address & misalignment) == 0; }
  unsigned shift() const { return widest_shift - code; }

  std::uint8_t misalignment = 0;
  std::uint8_t code = widest_shift + 1;  // how often the widest cell must be halved
};

struct Cell {
  Word head = 0;  // the writer, with the code of the cell's shape above it
  Readers readers;

  static Cell untouched(unsigned shift) { return {Word{widest_shift - shift} << stamp_bits, {}}; }

  unsigned code() const { return head >> stamp_bits; }
  unsigned shift() const { return widest_shift - code(); }
  Word size() const { return widest_cell >> code(); }
  void set_shift(unsigned shift) { head = untouched(shift).head | writer().bits; }

  Stamp writer() const { return {head & stamp_mask}; }
  void set_writer(Stamp stamp) { head = (head & ~stamp_mask) | stamp.bits; }

  bool has_history() const { return writer() || !readers.is_empty(); }
  void clear(ListPool& pool) {
    set_writer({});
    readers.clear(pool);
  }
};
static_assert(sizeof(Cell) == 16);

}  // namespace tbda::engine
