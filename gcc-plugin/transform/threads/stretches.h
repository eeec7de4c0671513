// The functions that go through a stretch of a whole loop. runtime/threads/abi.h has their types.
#pragma once

#include "gcc-plugin/transform/threads/slice.h"

namespace tbda::plugin::threads {

// Both take their values from a block that is laid out as the loop's state says. The loop is in the
// current function.
tree build_stretch(const WholeLoop& loop);
tree build_inspector(const WholeLoop& loop, const Slice& slice);

}  // namespace tbda::plugin::threads
