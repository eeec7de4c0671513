// The loops whose number of iterations the code bounds, so that a larger input leaves it alone.
#pragma once

#include "gcc-plugin/analysis/loop_tree.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Sets `has_fixed_count`. It only guides the choice of loops, so a wrong answer costs only speed.
void note_fixed_counts(const LoopTree& loops, format::Function& notes);

}  // namespace tbda::plugin
