// The cells of one page of the program's memory.
#pragma once

#include <bit>
#include <cstddef>
#include <span>

#include "runtime/engine/shadow/cell.h"
#include "runtime/engine/shadow/pool.h"

namespace tbda::engine {

/// A handle. It has a slot for each granule, the size of its smallest cell, so that finding a cell
/// is a shift. A larger cell stands in the first of its slots and leaves the others zero.
class Page {
 public:
  static constexpr Word size = 4096;

  Page() = default;
  Page(unsigned granule_shift, Pool& pages);
  void release(Pool& pages);

  explicit operator bool() const { return bits_ != 0; }
  unsigned granule_shift() const { return bits_ & widest_shift; }
  std::span<Cell> slots() const { return {&slot(0), size >> granule_shift()}; }
  Cell& slot(Word address) const {
    return std::bit_cast<Cell*>(bits_ & ~Word{widest_shift})[address % size >> granule_shift()];
  }

  /// Splits cells until one starts at the address.
  void cut(Word address, Pool& pages, ListPool& lists) {
    if (address % widest_cell != 0) cut_word(address, pages, lists);
  }

  /// Makes one cell of those that fill the shape, if they have the same history.
  bool try_join(Word address, Shape shape) const;

 private:
  void cut_word(Word address, Pool& pages, ListPool& lists);
  void refine(unsigned granule_shift, Pool& pages);

  Word bits_ = 0;  // the address of the slots, and the granule's shift
};

}  // namespace tbda::engine
