#pragma once

#include "gcc-plugin/emitter.h"
#include "gcc-plugin/gcc.h"
#include "gcc-plugin/loop_tree.h"

namespace tbda::plugin {

/// Tells the engine of the current function's local variables in memory, and where a loop starts
/// them anew.
void emit_lifetimes(const LoopTree& loops, Emitter& emitter);

/// Whether the statement is the last of one life of a local variable, or, for a temporary, the
/// first of a new one. Either way the variable has no history across it. Returns that variable.
tree forgotten_at(gimple* statement);

}  // namespace tbda::plugin
