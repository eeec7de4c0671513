#include "gcc-plugin/transform/speculation/reductions.h"

namespace tbda::plugin::speculation {
namespace {

using Names = std::unordered_set<tree>;

/// Everything that the region computes from `value`. Empty if a use is no PHI node, copy or update.
Names derived_from(tree value, const Region& region) {
  Names names{value};
  for (std::vector<tree> pending{value}; !pending.empty();) {
    tree name = pending.back();
    pending.pop_back();
    imm_use_iterator uses;
    use_operand_p use = nullptr;
    FOR_EACH_IMM_USE_FAST(use, uses, name) {
      gimple* user = USE_STMT(use);
      if (is_gimple_debug(user) || std::ranges::find(region, gimple_bb(user)) == region.end()) {
        continue;
      }
      auto* phi = dyn_cast<gphi*>(user);
      if (phi == nullptr && !is_gimple_assign(user)) return {};
      tree result = phi != nullptr ? gimple_phi_result(phi) : gimple_assign_lhs(user);
      if (TREE_CODE(result) != SSA_NAME || !types_compatible_p(TREE_TYPE(result), TREE_TYPE(value)))
        return {};
      if (names.insert(result).second) pending.push_back(result);
    }
  }
  return names;
}

bool continues(gimple* update, tree latest, const Names& names) {
  tree left = gimple_assign_rhs1(update);
  if (gimple_assign_ssa_name_copy_p(update)) return left == latest;
  if (gimple_assign_rhs_class(update) != GIMPLE_BINARY_RHS) return false;
  tree right = gimple_assign_rhs2(update);
  tree operand = left == latest ? right : left;
  return (left == latest || right == latest) && !names.contains(operand) &&
         int_size_in_bytes(TREE_TYPE(operand)) <= static_cast<long>(sizeof(std::max_align_t)) &&
         TYPE_ALIGN_UNIT(TREE_TYPE(operand)) <= alignof(std::max_align_t);
}

}  // namespace

Names find_reduction(gphi* phi, const Region& region) {
  Names names = derived_from(gimple_phi_result(phi), region);
  if (names.empty()) return {};

  // Follows the latest name through the blocks, and then checks that every edge hands it on.
  std::unordered_map<basic_block, gphi*> merges;
  std::unordered_map<basic_block, tree> at_start;
  std::unordered_map<basic_block, tree> at_end;
  for (basic_block block : region) {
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
  for (basic_block block : region) {
    for (edge jump : block->preds) {
      if (!at_end.contains(jump->src)) continue;
      tree taken =
          merges.contains(block) ? PHI_ARG_DEF_FROM_EDGE(merges[block], jump) : at_start[block];
      if (taken != at_end[jump->src]) return {};
    }
  }
  return names;
}

}  // namespace tbda::plugin::speculation
