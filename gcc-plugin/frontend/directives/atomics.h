#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin::directives {

bool is_atomic_construct(tree node);

/// The plain access, between calls that make it atomic.
tree lower_atomic(tree construct);

}  // namespace tbda::plugin::directives
