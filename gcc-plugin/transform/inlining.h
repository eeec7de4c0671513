// Inlines calls at a time when none of GCC's own inliners runs.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

bool is_always_inline(tree function);

/// Whether GCC allows it for a call of the current function, whose callee has a body.
bool can_inline(gcall* call);

/// Into the current function, those of the wanted calls that suit it. False if there are none.
/// Otherwise the caller has to clean up the blocks, update the SSA form and rebuild the edges.
using IsWanted = std::function<bool(gcall* call, cgraph_node* callee)>;
bool inline_calls(cgraph_node* node, const IsWanted& is_wanted);

/// All functions of the unit, declared or defined.
std::vector<cgraph_node*> callers_first();

}  // namespace tbda::plugin
