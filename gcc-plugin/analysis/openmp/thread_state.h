// What a function does that a build with OpenMP changes for the whole program: it relies on state
// that each thread has for itself.
#pragma once

#include "gcc-plugin/analysis/openmp/candidate.h"

namespace tbda::plugin::openmp {

format::OpenMpFunction describe_function(const Operations& operations);

/// Whether the call is of a library, and may set `errno` or read the locale.
bool may_use_library_state(gimple* statement);

}  // namespace tbda::plugin::openmp
