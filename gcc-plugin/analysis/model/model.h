// The affine model of the current function.
#pragma once

#include "gcc-plugin/analysis/loop_tree.h"
#include "gcc-plugin/analysis/operations.h"
#include "gcc-plugin/analysis/places.h"
#include "gcc-plugin/instrument/emitter.h"

namespace tbda::plugin {

/// Emits the `region` and `parameter` events as well. Needs points-to sets, and changes no code.
format::Model model_function(const LoopTree& loops, const Operations& operations, Places& places,
                             Emitter& emitter);

}  // namespace tbda::plugin
