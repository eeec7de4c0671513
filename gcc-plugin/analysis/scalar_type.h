// What the type of an access says of the memory that it can touch.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Of a memory operand, which may be null. `any` if the unit is built with -fno-strict-aliasing.
format::ScalarType scalar_type_of(tree operand);

/// Of the elements, if it is an array.
format::ScalarType scalar_type_in(tree type);

}  // namespace tbda::plugin
