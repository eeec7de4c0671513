#include "runtime/engine/shadow/lookahead.h"

#include <bit>
#include <utility>

namespace tbda::engine {

void Lookahead::step() {
  fetch_histories();
  fetch_cells(take_new_words());
}

inline void Lookahead::fetch_histories() const {
  for (const auto& [page, address] : std::span(fetched_).first(fetched_count_)) {
    const Cell& cell = page.slot(address);
    cell.readers.prefetch();
    timeline_.prefetch(cell.writer().time());
    // Text is mostly compared and copied a few bytes at a time.
    if (cell.size() > 1) continue;
    page.slot(address - 1).readers.prefetch();
    page.slot(address + 1).readers.prefetch();
    page.slot(address + 2).readers.prefetch();
  }
}

inline std::span<const Word> Lookahead::take_new_words() {
  constexpr std::uint32_t golden_ratio = 0x9e3779b1;
  std::size_t count = 0;
#pragma GCC unroll 4
  for (const Word word : std::span(next_, words_in_step)) {
    const auto hash = static_cast<std::uint32_t>(word * golden_ratio);
    new_words_[count] = word;
    count += std::exchange(recent_[hash >> (32 - recent_bits)], hash) != hash ? 1 : 0;
  }
  next_ += words_in_step;
  return std::span(new_words_).first(count);
}

inline void Lookahead::fetch_cells(std::span<const Word> addresses) {
  std::size_t count = 0;
  for (const Word address : addresses) {
    const Page page = shadow_.recent_page(address);
    if (!page) continue;
    // These two lines hold the cell, the one before it and the two after it.
    const auto cell = std::bit_cast<Word>(&page.slot(address));
    fetch_line(std::bit_cast<void*>(cell - sizeof(Cell)));
    fetch_line(std::bit_cast<void*>(cell + 2 * sizeof(Cell)));
    fetched_[count++] = {page, address};
  }
  fetched_count_ = count;
}

}  // namespace tbda::engine
