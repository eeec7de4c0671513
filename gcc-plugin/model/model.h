// The affine model of the current function.
#pragma once

#include "gcc-plugin/emitter.h"
#include "gcc-plugin/loop_tree.h"
#include "gcc-plugin/operations.h"
#include "gcc-plugin/places.h"

namespace tbda::plugin {

/// Emits the `region` and `parameter` events as well. Needs points-to sets, and changes no code.
format::Model model_function(const LoopTree& loops, const Operations& operations, Places& places,
                             Emitter& emitter);

}  // namespace tbda::plugin
