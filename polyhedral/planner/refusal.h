// How a step of the planner gives up on a nest.
#pragma once

#include <string>

namespace tbda::polyhedral::planner {

struct Refusal {
  std::string reason;  // it follows "because"
};

}  // namespace tbda::polyhedral::planner
