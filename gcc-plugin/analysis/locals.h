// The current function's local variables in memory, and where their lives end.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Only those of a fixed size count. `decl` may be null.
bool is_local_in_memory(tree decl);

/// The local variable in memory whose life the statement ends, or null.
tree forgotten_at(gimple* statement);

}  // namespace tbda::plugin
