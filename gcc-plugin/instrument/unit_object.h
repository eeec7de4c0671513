// The `abi::Unit` of the translation unit, with its notes.
#pragma once

#include "gcc-plugin/compat/gcc.h"
#include "runtime/format/script.h"

namespace tbda::plugin {

/// The variable, still without a value.
tree declare_unit_object();

void define_unit_object(tree object, const format::Unit& notes,
                        std::span<const format::Script> scripts);

/// Adds the constructor that registers the unit, if one was defined. GCC can take a new function
/// only once its early passes have run.
void build_unit_constructor();

}  // namespace tbda::plugin
