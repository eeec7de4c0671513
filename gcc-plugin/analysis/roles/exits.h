#pragma once

#include "gcc-plugin/analysis/inductions.h"
#include "gcc-plugin/analysis/loop_tree.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Notes how the loop can end, and whether its header has the classical and the canonical form.
/// `blocks` are the loop's, with those of its inner loops.
void note_exits(const LoopTree& loops, const Inductions& inductions, Index loop,
                const std::vector<basic_block>& blocks, format::LoopShape& shape);

}  // namespace tbda::plugin
