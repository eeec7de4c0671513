// The inner loop of a sweep: gives cells a new history for as long as they have the expected one.
#pragma once

#include <cstdint>

#include "runtime/engine/shadow/shadow.h"

namespace tbda::engine {

/// The two words of a cell, and by how much they grow from one cell to the next.
struct CellRun {
  Word head = 0;
  Word readers = 0;
  std::int64_t head_slope = 0;
  std::int64_t readers_slope = 0;

  void skip(std::uint32_t cells) {
    head += head_slope * cells;
    readers += readers_slope * cells;
  }
};

struct Rewrite {
  CellRun expected;
  CellRun replacement;
};

/// Whether the processor would not prefetch such a walk through the shadow by itself.
inline bool is_far(std::int64_t stride) { return std::abs(stride) >= 256; }
inline constexpr std::int64_t far_lookahead = 16;

/// Starts at an aligned address, and returns how many cells it changed.
std::uint32_t rewrite_cells(Shadow& shadow, Word address, std::int64_t stride, std::uint32_t limit,
                            Rewrite rewrite);

}  // namespace tbda::engine
