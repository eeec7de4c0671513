// When the ranges of a stretch can run one after another, rather than iteration by iteration.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/engine/strided_pass.h"

namespace tbda::engine {

/// Whether both stay at the same bytes, or the same scalar.
bool share_one_place(const Range& first, const Range& second);

/// Whether some order of whole ranges keeps the order of all accesses that could form a pair.
/// Ranges that share one place count as one.
bool can_run_in_turn(std::span<const Range> ranges, std::uint32_t iterations);

/// Brings ranges from the order of an iteration into such an order.
void sort_into_turns(std::span<Range> ranges);

}  // namespace tbda::engine
