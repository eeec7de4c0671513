// Finds a better schedule for a loop nest, and the test under which it is right. docs/schedules.md
// has the steps.
#pragma once

#include <optional>

#include "runtime/format/nest.h"

namespace tbda::polyhedral::planner {

/// The same request always gets the same plan.
format::nest::Plan make_plan(format::nest::Request request);

/// That of its plan, which is not made. Nothing if there would be none.
std::optional<double> expected_gain(format::nest::Request request);

}  // namespace tbda::polyhedral::planner
