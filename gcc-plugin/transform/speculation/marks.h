// `#pragma tbda speculate(a, b)` before a loop. It becomes a call at the start of the loop's body,
// which the early passes carry along.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin::speculation {

/// For C and C++. Unless `is_obeyed`, the pragma is only checked.
void register_pragma(const char* plugin, bool is_obeyed);

/// The variables that the statement names, if it is a mark.
std::optional<std::vector<std::string>> marked_variables(gimple* statement);

}  // namespace tbda::plugin::speculation
