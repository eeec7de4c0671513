#pragma once

#include <cstdint>
#include <span>

#include "analyzer/core/run.h"

namespace tbda::graph {

/// `part` of `whole`, and at most 1. Nothing of nothing is 0.
double share(std::uint64_t part, std::uint64_t whole);

/// How many iterations of a loop held a sink of any of some edges. A profile counts them for each
/// edge and does not know which they were, so for several edges of one context there are bounds.
struct Frequency {
  std::uint64_t least = 0;
  std::uint64_t most = 0;

  bool is_exact() const { return least == most; }
};

/// The edges must all be carried.
Frequency frequency_of(const Run& run, std::span<const format::Edge* const> edges);

}  // namespace tbda::graph
