// The run-time test under which a loop's iterations are independent.
#pragma once

#include "gcc-plugin/transform/versioning/cells.h"

namespace tbda::plugin::feedback {

struct Guard {
  tree condition = boolean_true_node;  // a GENERIC expression over values from ahead of the loop
  int tests = 0;
  const char* obstacle = nullptr;  // why there can be none
};

/// The loop must be innermost and have one exit. Its accesses must all be assignments.
Guard build_guard(class loop* loop, const Premises& premises);

}  // namespace tbda::plugin::feedback
