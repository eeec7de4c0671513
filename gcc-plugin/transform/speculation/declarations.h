// The functions that speculative code calls.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin::speculation {

/// As `declare_function`, for code that may run on stale data.
tree declare_speculative(tree origin, const std::vector<tree>& parameters, tree result);

/// A function of runtime/speculation/abi.h, by the part of its name after `__tbda_`.
tree runtime_function(const std::string& name);

}  // namespace tbda::plugin::speculation
