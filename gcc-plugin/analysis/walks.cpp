#include "gcc-plugin/analysis/walks.h"

namespace tbda::plugin {

std::vector<basic_block> blocks_of_loop(class loop* loop) {
  const std::unique_ptr<basic_block, decltype(&free)> blocks(get_loop_body_in_dom_order(loop),
                                                             free);
  return {blocks.get(), blocks.get() + loop->num_nodes};
}

std::vector<gimple*> statements_of_loop(class loop* loop) {
  std::vector<gimple*> statements;
  for (basic_block block : blocks_of_loop(loop)) {
    std::ranges::copy(statements_of(block), std::back_inserter(statements));
  }
  return statements;
}

bool is_defined_in(class loop* loop, tree name) {
  basic_block home = gimple_bb(SSA_NAME_DEF_STMT(name));
  return home != nullptr && flow_bb_inside_loop_p(loop, home);
}

std::vector<gimple*> users_of(tree name) {
  std::vector<gimple*> users;
  imm_use_iterator uses;
  use_operand_p use = nullptr;
  FOR_EACH_IMM_USE_FAST(use, uses, name) {
    gimple* user = USE_STMT(use);
    if (!is_gimple_debug(user) && std::count(users.begin(), users.end(), user) == 0) {
      users.push_back(user);
    }
  }
  return users;
}

std::vector<tree> operand_names(gimple* statement, int roles) {
  std::vector<tree> names;
  ssa_op_iter operands;
  tree name = NULL_TREE;
  FOR_EACH_SSA_TREE_OPERAND(name, statement, operands, roles) names.push_back(name);
  return names;
}

}  // namespace tbda::plugin
