// What the current function computes between its events: arithmetic, and known library functions.
#pragma once

#include "gcc-plugin/analysis/operations.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Sets `arithmetic` in the notes of the function, its loops and its references. The unit is the
/// time of an access that hits the cache, which is about that of an addition.
void note_arithmetic(const LoopTree& loops, const Inductions& inductions,
                     const Operations& operations, format::Function& notes);

/// In that unit, if its result is data.
int price_of(gimple* statement);

}  // namespace tbda::plugin
