// The updates that a reduction may consist of. Whether a variable in memory is one is for the run
// to show, since only that knows what else touches it.
#pragma once

#include "gcc-plugin/analysis/inductions.h"
#include "gcc-plugin/analysis/loop_tree.h"
#include "gcc-plugin/analysis/operations.h"
#include "gcc-plugin/analysis/running_value.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Before any of the functions is instrumented.
Combiners find_combiners(const std::vector<cgraph_node*>& functions);

/// Sets the references' `update` and `is_reread`, and the loops' `accumulators`.
void note_reductions(const LoopTree& loops, const Inductions& inductions,
                     const Operations& operations, const Combiners& combiners,
                     format::Function& notes);

}  // namespace tbda::plugin
