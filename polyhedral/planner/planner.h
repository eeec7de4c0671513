// Finds a better schedule for a loop nest, and the test under which it is right. docs/schedules.md
// has the steps.
#pragma once

#include "runtime/format/nest.h"

namespace tbda::polyhedral::planner {

/// The same request always gets the same plan.
format::nest::Plan make_plan(format::nest::Request request);

}  // namespace tbda::polyhedral::planner
