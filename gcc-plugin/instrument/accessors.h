#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Inlines small loop-free `inline` functions throughout the unit, the same ones at every -O level,
/// and turns the objects that only they needed in memory into registers. That makes `v[i]` a plain
/// access and an iterator a plain pointer.
void inline_accessors();

}  // namespace tbda::plugin
