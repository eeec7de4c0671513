// The run-time test under which a nest's model is true.
#pragma once

#include "polyhedral/planner/body.h"

namespace tbda::polyhedral::planner {

/// What an input must have for the new schedule to pay.
struct LeastSize {
  std::int64_t trips = 0;  // of each loop around the heaviest statement that may grow
  std::int64_t bytes = 0;  // of all arrays
};

struct Guard {
  Steps steps;        // the first is the `set` of the limit on all parameters, which is left open
  std::string tests;  // for people
};

/// Throws `Refusal` if no input could pass.
Guard build_guard(Body& body, const LeastSize& least);

/// No limit on the parameters may exceed this.
inline constexpr int widest_parameter = 40;  // bits

}  // namespace tbda::polyhedral::planner
