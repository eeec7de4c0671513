// Where variables live, and who can get at them.
#pragma once

#include "gcc-plugin/analysis/loop_tree.h"
#include "gcc-plugin/analysis/references.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// By DECL_UID. It must be asked before any hook has taken an address.
using AddressedGlobals = std::unordered_set<unsigned>;
AddressedGlobals find_addressed_globals();

/// Whether the register stands for a part of an aggregate.
bool is_member(tree name);

/// The innermost of `loop` and the loops around it whose text declares the local, or `none`.
Index declaring_loop(tree local, Index loop, const LoopTree& loops);

format::ReferenceRole role_of(const Reference& reference, const LoopTree& loops,
                              const AddressedGlobals& addressed);

/// For a call or an `asm`.
format::Reach reach_of(gimple* statement, const LoopTree& loops);

}  // namespace tbda::plugin
