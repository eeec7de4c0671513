// Takes the events out of an innermost loop whose addresses are all affine, and reports them as
// ranges where it is left. The loop is then as free to be optimised as without the plugin.
#pragma once

#include "gcc-plugin/analysis/loop_tree.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Whether the statement could lead to events of its own, or keep control from going on.
bool has_unseen_effects(gimple* statement);

/// After the events are in the function. The stream still means the same.
void summarise_loops(const LoopTree& loops);

}  // namespace tbda::plugin
