// A branch to `__builtin_unreachable`, as in `std::vector::size` from GCC 15, is only a hint. But
// it counts as an exit of its loop, which could then be neither versioned nor vectorised.
#pragma once

#include "gcc-plugin/transform/evidence.h"

namespace tbda::plugin::feedback {

/// Removes such exits from the current function's innermost loops that store. Runs before GCC moves
/// the loops' tests to their ends, which they hinder too.
void drop_hints(Evidence& evidence);

}  // namespace tbda::plugin::feedback
