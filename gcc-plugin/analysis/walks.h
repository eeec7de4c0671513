// The ways through a loop's blocks, and along the uses and definitions of SSA names.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// In the order of dominance, those of inner loops included.
std::vector<basic_block> blocks_of_loop(class loop* loop);
std::vector<gimple*> statements_of_loop(class loop* loop);

bool is_defined_in(class loop* loop, tree name);

/// Those that are not for the debugger, each once.
std::vector<gimple*> users_of(tree name);

/// The SSA names among the statement's operands with one of these `SSA_OP_` roles.
std::vector<tree> operand_names(gimple* statement, int roles);

/// Calls `visit` with a reference to each SSA name in the expression, until it returns false.
template <class Visit>
bool all_names_in(tree& expression, Visit visit) {
  const auto step = [](tree* node, int*, void* data) -> tree {
    return TREE_CODE(*node) != SSA_NAME || (*static_cast<Visit*>(data))(*node) ? NULL_TREE : *node;
  };
  return walk_tree(&expression, step, &visit, nullptr) == NULL_TREE;
}

/// Visits `start` and, wherever `visit` returns true, its `neighbours` in turn.
template <class Neighbours, class Visit>
void flood(tree start, Neighbours neighbours, Visit visit) {
  for (std::vector<tree> pending{start}; !pending.empty();) {
    tree name = pending.back();
    pending.pop_back();
    if (!visit(name)) continue;
    for (tree next : neighbours(name)) pending.push_back(next);
  }
}

}  // namespace tbda::plugin
