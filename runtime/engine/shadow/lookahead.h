// Brings the history of coming accesses into the cache while earlier ones are counted.
#pragma once

#include <array>
#include <cstddef>

#include "runtime/engine/decoder.h"
#include "runtime/engine/shadow/shadow.h"
#include "runtime/engine/time/timeline.h"

namespace tbda::engine {

/// It leaves out an access that is close to the one before at its place in the code, since the
/// cache has that or expects it.
class Lookahead {
 public:
  Lookahead(Decoder& decoder, const Shadow& shadow, const Timeline& timeline)
      : decoder_(decoder), shadow_(shadow), timeline_(timeline) {}

  /// Fetches the cells of a few records, and what those of the previous call point to. Returns the
  /// next record.
  const Word* step(const Word* record, const Word* end);

 private:
  static constexpr std::size_t accesses_in_step = 24;
  static constexpr std::size_t most_cells = accesses_in_step + Layout::most_targets;

  Decoder& decoder_;
  const Shadow& shadow_;
  const Timeline& timeline_;
  std::array<const Cell*, most_cells> cells_{};  // perhaps stale, but a pool's memory stays mapped
  std::size_t cell_count_ = 0;
};

}  // namespace tbda::engine
