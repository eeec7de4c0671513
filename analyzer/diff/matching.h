// Finds the loops of one version of a program in another, without regard to line numbers.
#pragma once

#include <map>

#include "analyzer/core/program.h"

namespace tbda::analysis {

/// From ids in `after` to ids in `before`. Loops are matched within functions of the same name by
/// what they access and call. What is left is matched across functions, if it is nearly the same.
std::map<graph::LoopId, graph::LoopId> match_loops(const graph::Program& before,
                                                   const graph::Program& after);

}  // namespace tbda::analysis
