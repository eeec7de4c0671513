// The function that runs a chunk of a loop: a `Body` of runtime/speculation/abi.h.
#pragma once

#include "gcc-plugin/transform/outline/state.h"
#include "gcc-plugin/transform/speculation/copier.h"

namespace tbda::plugin::speculation {

/// The loop is in the current function.
tree build_body(class loop* loop, const outline::Region& region, const outline::LoopState& state,
                Copies& copies);

}  // namespace tbda::plugin::speculation
