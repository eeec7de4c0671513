#pragma once

#include <map>
#include <vector>

#include "analyzer/analysis/verdicts.h"

namespace tbda::limit {

/// The time that running each loop in parallel would save, in all of its calling contexts.
using Gains = std::map<graph::LoopId, double>;

/// The loops that together gain most while none runs within another, ascending. Of two that gain
/// the same, the outer one is taken. It is the best such set unless loops share a callee.
std::vector<graph::LoopId> select_loops(const analysis::Verdicts& verdicts, Gains gains);

}  // namespace tbda::limit
