#pragma once

#include "gcc-plugin/analysis/loop_tree.h"
#include "gcc-plugin/compat/gcc.h"
#include "gcc-plugin/instrument/emitter.h"

namespace tbda::plugin {

/// Tells the engine of the current function's local variables in memory, and where a loop starts
/// them anew.
/// A local that each thread of a parallel region has for itself begins at that region's fork.
void emit_lifetimes(const LoopTree& loops, const std::function<gimple*(tree)>& fork_of,
                    Emitter& emitter);

/// The gimplifier's temporaries have no scope, though each serves one expression. This ends the old
/// life of one where it is set anew, before inlining and splitting hide that.
void scope_temporaries();

}  // namespace tbda::plugin
