#include "gcc-plugin/analysis/ordered_reduction.h"

#include "gcc-plugin/analysis/walks.h"

namespace tbda::plugin {
namespace {

using Names = std::unordered_set<tree>;

/// All that the blocks compute from `value`. Empty if a use gives no SSA name of the same type.
Names computed_from(tree value, std::span<const basic_block> blocks) {
  bool has_other_use = false;
  const auto results_of = [&](tree name) {
    std::vector<tree> results;
    for (gimple* user : users_of(name)) {
      if (std::ranges::find(blocks, gimple_bb(user)) == blocks.end()) continue;
      tree result = is_gimple_assign(user) ? gimple_assign_lhs(user) : NULL_TREE;
      if (is_a<gphi*>(user)) result = gimple_phi_result(user);
      if (result != NULL_TREE && TREE_CODE(result) == SSA_NAME &&
          types_compatible_p(TREE_TYPE(result), TREE_TYPE(value))) {
        results.push_back(result);
      } else {
        has_other_use = true;
      }
    }
    return results;
  };
  Names names;
  flood(value, results_of, [&](tree name) { return !has_other_use && names.insert(name).second; });
  return has_other_use ? Names{} : names;
}

bool continues(gimple* update, tree latest, const Names& names) {
  tree left = gimple_assign_rhs1(update);
  if (gimple_assign_ssa_name_copy_p(update)) return left == latest;
  if (gimple_assign_rhs_class(update) != GIMPLE_BINARY_RHS) return false;
  tree right = gimple_assign_rhs2(update);
  tree operand = left == latest ? right : left;
  return (left == latest || right == latest) && !names.contains(operand);
}

}  // namespace

Names find_ordered_reduction(gphi* phi, std::span<const basic_block> blocks) {
  Names names = computed_from(gimple_phi_result(phi), blocks);
  if (names.empty()) return {};

  std::unordered_map<basic_block, gphi*> merges;
  std::unordered_map<basic_block, tree> at_start;
  std::unordered_map<basic_block, tree> at_end;
  for (basic_block block : blocks) {
    tree latest = at_start[block];
    for (gphi* merge : phis_of(block)) {
      if (!names.contains(gimple_phi_result(merge))) continue;
      if (!merges.emplace(block, merge).second) return {};
      latest = gimple_phi_result(merge);
    }
    for (gimple* statement : statements_of(block)) {
      if (!names.contains(gimple_get_lhs(statement))) continue;
      if (!continues(statement, latest, names)) return {};
      latest = gimple_get_lhs(statement);
    }
    at_end[block] = latest;
    for (edge jump : block->succs) at_start.emplace(jump->dest, latest);
  }
  for (basic_block block : blocks) {
    for (edge jump : block->preds) {
      if (!at_end.contains(jump->src)) continue;
      tree taken =
          merges.contains(block) ? PHI_ARG_DEF_FROM_EDGE(merges[block], jump) : at_start[block];
      if (taken != at_end[jump->src]) return {};
    }
  }
  return names;
}

}  // namespace tbda::plugin
