// Puts the test and the call of the threads ahead of a whole loop.
#pragma once

#include "gcc-plugin/transform/threads/slice.h"

namespace tbda::plugin::threads {

/// Needs the loops of the current function as they were when the loop was examined. The caller then
/// releases those, and calls `schedule::finish_new_code` with the block that this returns.
basic_block add_dispatch(const WholeLoop& loop, const Slice& slice, location_t location);

}  // namespace tbda::plugin::threads
