#pragma once

#include <cstddef>
#include <vector>

#include "analyzer/verdicts/verdicts.h"

namespace tbda::analysis {

/// At most `count` of the loops, those most worth a programmer's time first. A parallel loop is
/// worth all of its work and another one the work of its own statements, but neither is worth
/// anything where it runs within a parallel loop.
std::vector<LoopId> most_promising(const Verdicts& verdicts, std::vector<LoopId> loops,
                                   std::size_t count);

}  // namespace tbda::analysis
