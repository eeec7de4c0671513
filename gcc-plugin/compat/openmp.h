// Where GCC's versions take different directives. This needs none of its other headers.
#pragma once

#include <bversion.h>

namespace tbda::plugin {

/// Newer gfortran takes the labelled end of a `do` for a statement, which `ordered(2)` forbids
/// between its loops.
constexpr bool labelled_end_breaks_nest = BUILDING_GCC_MAJOR >= 14;

}  // namespace tbda::plugin
