// The affine model of the current function.
#pragma once

#include "gcc-plugin/analysis/hook_plan.h"
#include "gcc-plugin/analysis/loop_tree.h"
#include "gcc-plugin/analysis/model/regions.h"
#include "gcc-plugin/analysis/operations.h"
#include "gcc-plugin/analysis/places.h"

namespace tbda::plugin {

/// Plans the `region` and `parameter` events as well. Needs points-to sets, and changes no code.
format::Model model_function(const LoopTree& loops, const Operations& operations,
                             const Regions& regions, Places& places, HookPlan& plan);

}  // namespace tbda::plugin
