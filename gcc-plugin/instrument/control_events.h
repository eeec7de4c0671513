// The events that keep the engine's stack of calls and loops in step with the program.
#pragma once

#include "gcc-plugin/analysis/loop_tree.h"
#include "gcc-plugin/compat/gcc.h"
#include "gcc-plugin/instrument/emitter.h"

namespace tbda::plugin {

/// The functions that are certain to come back, if at all, by returning or throwing to their caller
/// on the same stack, because all that they call is known.
using PlainFunctions = std::unordered_set<cgraph_node*>;
PlainFunctions find_plain_functions();

/// Entering the function, and resuming it wherever control may return in other than a plain way.
/// These must be the first events at their points. `function` is its number in the unit.
tree emit_arrivals(Index function, const LoopTree& loops, const std::vector<gimple*>& calls,
                   const PlainFunctions& plain, bool needs_token, Emitter& emitter);

/// Entering, iterating and leaving loops, and leaving the function. These must be the last.
void emit_transitions(const LoopTree& loops, Emitter& emitter);

}  // namespace tbda::plugin
