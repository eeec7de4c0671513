// The moving part of an iteration.
#pragma once

#include <vector>

#include "runtime/engine/distribution/actions.h"

namespace tbda::engine {

/// Lists the moving accesses one by one, the regions, and only the loops around those. False if
/// they would cost more than the whole iteration does as usual. `step_cost` is in events.
bool plan_steps(const Actions& actions, double step_cost, std::vector<Action>& steps);

}  // namespace tbda::engine
