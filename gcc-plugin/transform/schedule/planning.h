// Asks the planner, which is a program of its own.
#pragma once

#include "gcc-plugin/compat/gcc.h"
#include "runtime/format/nest.h"

namespace tbda::plugin::schedule {

/// Ends the compilation if the planner is not installed.
format::nest::Plan ask_planner(const format::nest::Request& request);

}  // namespace tbda::plugin::schedule
