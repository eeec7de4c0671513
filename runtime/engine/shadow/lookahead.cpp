#include "runtime/engine/shadow/lookahead.h"

#include <span>
#include <utility>

namespace tbda::engine {

const Word* Lookahead::step(const Word* record, const Word* end) {
  for (const Cell* cell : std::span(cells_).first(cell_count_)) {
    cell->readers.prefetch();
    timeline_.prefetch(cell->writer().time());
  }

  constexpr Word near = 32;
  std::array<Word, most_cells + 1> addresses;
  std::size_t count = 0;
  for (std::size_t seen = 0; seen < accesses_in_step && record < end;) {
    const Layout& layout = decoder_.layout_of(record, end);
    for (const Target& target : layout.targets) {
      const Word address = addresses[count] = record[target.position] + target.constant;
      count += address - std::exchange(target.latest, address) + near > 2 * near ? 1 : 0;
    }
    seen += layout.targets.size() + 1;
    record += layout.size;
  }

  const Cell** cell = cells_.data();
  for (const Word address : std::span(addresses).first(count)) {
    *cell = shadow_.prefetch(address);
    cell += *cell != nullptr ? 1 : 0;
  }
  cell_count_ = cell - cells_.data();
  return record;
}

}  // namespace tbda::engine
