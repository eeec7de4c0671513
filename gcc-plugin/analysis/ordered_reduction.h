// A running value that a loop only updates need not be known while the iterations run: the updates
// can be carried out afterwards, in their order. That is exact for any operators, and for reals.
//
//     s_1 = PHI <s_0, s_3>
//     s_2 = s_1 * a              an ordered reduction, though `RunningValue` finds none
//     s_3 = s_2 + b
//
// First collect all that is computed from the PHI node. Then go through the blocks with the latest
// of those names: each update must take that one, and each edge must hand it on.
//
// `RunningValue` asks whether the updates may be reordered. For that it needs one associative
// operator, but can accept conversions and tests of the value, which cannot be put off.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// The SSA names of the running value that starts each iteration as `phi`. Empty unless each update
/// takes the latest of them and one other operand, and the blocks make no other use of them. The
/// blocks are those of an iteration, in reverse postorder.
std::unordered_set<tree> find_ordered_reduction(gphi* phi, std::span<const basic_block> blocks);

}  // namespace tbda::plugin
