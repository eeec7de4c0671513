#include "runtime/engine/shadow/lookahead.h"

#include <span>
#include <utility>

namespace tbda::engine {

void Lookahead::step() {
  for (std::size_t at = 0; at < count_; ++at) {
    const Page page = pages_[at];
    const Word address = addresses_[at];
    const Cell& cell = page.slot(address);
    cell.readers.prefetch();
    timeline_.prefetch(cell.writer().time());
    const Word size = cell.size();
    if (size == 1) {
      page.slot(address - size).readers.prefetch();
      page.slot(address + size).readers.prefetch();
      page.slot(address + 2 * size).readers.prefetch();
    }
  }

  std::size_t count = 0;
#pragma GCC unroll 4
  for (const Word word : std::span(next_, words_in_step)) {
    const auto place = static_cast<std::uint32_t>(word * 0x9e3779b1);
    addresses_[count] = word;
    count += std::exchange(recent_[place >> 23], place) != place ? 1 : 0;
  }
  next_ += words_in_step;

  std::size_t found = 0;
  for (const Word address : std::span(addresses_).first(count)) {
    const Page page = shadow_.recent_page(address);
    if (!page) continue;
    const Cell* cell = &page.slot(address);
    fetch_line(cell - 1);
    fetch_line(cell + 2);
    pages_[found] = page;
    addresses_[found++] = address;
  }
  count_ = found;
}

}  // namespace tbda::engine
