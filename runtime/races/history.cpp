#include "runtime/races/history.h"

#include <algorithm>
#include <bit>

namespace tbda::races {
namespace {

constexpr Word widest_cell = 8;

}  // namespace

const History::Page& History::page_for(Word address, Word size) {
  const unsigned needed = std::countr_zero(address | size | widest_cell);
  Page& page = cache_[slot_of(address)];
  if (page.number == address / Page::size && page.shift <= needed) return page;

  std::vector<Cell>& cells = pages_[address / Page::size];
  if (const std::size_t count = Page::size >> needed; cells.size() < count) {
    std::vector<Cell> narrower(count);
    for (std::size_t at = 0; at < count && !cells.empty(); ++at)
      narrower[at] = cells[at * cells.size() / count];
    cells = std::move(narrower);
  }
  const unsigned shift = std::countr_zero(Page::size / cells.size());
  return page = {address / Page::size, shift, cells.data()};
}

void History::forget(Word address, Word size) {
  if (size == 0) return;
  const Word end = address + size;
  const auto forget_part = [&](Word number) {
    const Word first = std::max(address, number * Page::size);
    const Word stop = std::min(end, (number + 1) * Page::size);
    for_each_cell(first, stop - first, [](Cell& cell, Word) { cell = {}; });
  };
  if (size / Page::size > pages_.size()) {
    for (const auto& [number, cells] : pages_) {
      if (number >= address / Page::size && number * Page::size < end) forget_part(number);
    }
    return;
  }
  for (Word number = address / Page::size; number * Page::size < end; ++number) {
    if (pages_.contains(number)) forget_part(number);
  }
}

void History::forget_all() {
  pages_.clear();
  std::ranges::fill(cache_, Page{});
}

}  // namespace tbda::races
