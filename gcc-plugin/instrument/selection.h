#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Whether the function has a body here, and one that may report events.
bool is_instrumented(cgraph_node* node);

}  // namespace tbda::plugin
