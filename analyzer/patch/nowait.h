// Whether a thread may start on a loop while others are still in an earlier one of their team.
#pragma once

#include "runtime/format/notes.h"

namespace tbda::parallelize {

/// True if neither loop, with its header, touches a variable that the other writes.
bool touch_different_variables(const format::Function& function, format::Index one,
                               format::Index other);

}  // namespace tbda::parallelize
