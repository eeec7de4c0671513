// Thread-level speculation for marked loops. docs/speculation.md has the design.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin::speculation {

/// After the early passes, which have inlined the small functions.
void speculate_unit();

}  // namespace tbda::plugin::speculation
