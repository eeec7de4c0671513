#pragma once

#include <map>
#include <vector>

#include "analyzer/verdicts/verdicts.h"

namespace tbda::limit {

/// The time that running each loop in parallel would save, in all of its calling contexts.
using Gains = std::map<graph::LoopId, double>;

/// The loops that together gain most while none runs within another, ascending. An outer loop is
/// taken unless those within it gain more by the share `margin`. It is the best such set unless
/// loops share a callee.
std::vector<graph::LoopId> select_loops(const analysis::Verdicts& verdicts, Gains gains,
                                        double margin = 1e-9);

}  // namespace tbda::limit
