#pragma once

#include <vector>

#include "analyzer/graph/program.h"

namespace tbda::analysis {

/// Those of the loops that the static model proves parallel, in every copy of their function.
std::vector<graph::LoopId> prove_loops(const graph::Program& program,
                                       const std::vector<graph::LoopId>& loops);

}  // namespace tbda::analysis
