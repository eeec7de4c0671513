// A running value that the loop only updates need not be known to a chunk: the updates are carried
// out at the commit, in their order. That is exact for any operation, floating-point sums included.
#pragma once

#include "gcc-plugin/transform/speculation/region.h"

namespace tbda::plugin::speculation {

/// The SSA names of the running value that starts each iteration as `phi`. Empty unless each update
/// takes the latest of them and one other operand, and the region makes no other use of them.
std::unordered_set<tree> find_reduction(gphi* phi, const Region& region);

}  // namespace tbda::plugin::speculation
