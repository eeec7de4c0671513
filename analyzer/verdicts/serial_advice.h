// The next step for a loop that cannot have a directive as it stands.
#pragma once

#include <string>
#include <vector>

#include "analyzer/verdicts/verdicts.h"

namespace tbda::report {

/// For a sequential or speculative loop. There is always a sentence.
std::vector<std::string> advise_conflicts(const analysis::Verdicts& verdicts, graph::LoopId id);

/// For one whose verdict is `unknown`, because of this obstacle.
std::string advise_blind_spot(const analysis::Verdicts& verdicts, graph::LoopId id,
                              const analysis::Obstacle& obstacle);

/// For one that never had two iterations, whatever its verdict.
std::string advise_single_iteration(const analysis::Verdicts& verdicts, graph::LoopId id);

}  // namespace tbda::report
