// Sorts what a run has shown by region.
#pragma once

#include <vector>

#include "analyzer/core/view.h"
#include "polyhedral/cross_check/findings.h"

namespace tbda::analysis {

/// The loops of a view, ascending. Its kind plays no part: a loop may have static edges of a kind
/// that it never showed.
std::vector<graph::LoopId> static_loops(const graph::Run& run, graph::View view);

/// One for each region, run or not, that holds one of those loops. In the order of the source.
std::vector<polyhedral::Observation> observe_regions(const graph::Run& run,
                                                     const std::vector<graph::LoopId>& loops);

}  // namespace tbda::analysis
