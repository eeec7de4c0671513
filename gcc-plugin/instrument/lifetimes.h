#pragma once

#include "gcc-plugin/analysis/loop_tree.h"
#include "gcc-plugin/compat/gcc.h"
#include "gcc-plugin/instrument/emitter.h"

namespace tbda::plugin {

/// Tells the engine of the current function's local variables in memory, and where a loop starts
/// them anew.
void emit_lifetimes(const LoopTree& loops, Emitter& emitter);

/// The gimplifier's temporaries have no scope, though each serves one expression. This ends the old
/// life of one where it is set anew, before inlining and splitting hide that.
void scope_temporaries();

}  // namespace tbda::plugin
