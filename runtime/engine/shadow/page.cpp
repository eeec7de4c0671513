#include "runtime/engine/shadow/page.h"

#include <algorithm>
#include <memory>

namespace tbda::engine {

Page::Page(unsigned granule_shift, Pool& pages)
    : bits_(std::bit_cast<Word>(pages.allocate((size >> granule_shift) * sizeof(Cell))) |
            granule_shift) {
  std::ranges::uninitialized_fill(slots(), Cell::untouched(granule_shift));
}

void Page::release(Pool& pages) {
  pages.release(slots().data(), slots().size_bytes());
  bits_ = 0;
}

void Page::refine(unsigned granule_shift, Pool& pages) {
  const Page finer(granule_shift, pages);
  for (Word offset = 0; offset < size; offset += slot(offset).size()) {
    const Cell& cell = slot(offset);
    if (!cell.has_history()) continue;
    std::fill_n(&finer.slot(offset), cell.size() >> granule_shift, Cell{});
    finer.slot(offset) = cell;
  }
  release(pages);
  *this = finer;
}

void Page::cut_word(Word address, Pool& pages, ListPool& lists) {
  const unsigned needed = std::countr_zero(address);
  if (needed < granule_shift()) refine(needed, pages);

  for (Word start = address - address % widest_cell; start != address;) {
    Cell& cell = slot(start);
    if (start + cell.size() <= address) {
      start += cell.size();
      continue;
    }
    cell.readers.unshare(start, lists);
    const Readers copy = cell.readers.clone(lists);
    cell.set_shift(cell.shift() - 1);
    slot(start + cell.size()) = {cell.head, copy};
  }
}

bool Page::try_join(Word address, Shape shape) const {
  Cell& first = slot(address);
  if (first.code() == shape.code) return true;
  if (!first.readers.is_in_place()) return false;
  const Word end = address + shape.misalignment + 1;
  for (Word next = address + first.size(); next < end; next += slot(next).size()) {
    const Cell& other = slot(next);
    if (other.writer() != first.writer() || other.readers.bits() != first.readers.bits()) {
      return false;
    }
  }
  std::fill(&first + 1, &slot(end - 1) + 1, Cell{});
  first.set_shift(shape.shift());
  return true;
}

}  // namespace tbda::engine
