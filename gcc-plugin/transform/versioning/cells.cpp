#include "gcc-plugin/transform/versioning/cells.h"

#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/analysis/types.h"
#include "gcc-plugin/analysis/walks.h"

// clang-format off
#include <tree-ssa-loop-ivopts.h>
#include <tree-ssa-loop-manip.h>
#include <tree-ssa-propagate.h>
// clang-format on

namespace tbda::plugin::feedback {
namespace {

bool fits_register(tree place) {
  return is_gimple_reg_type(TREE_TYPE(place)) && !may_be_nonaddressable_p(place) &&
         TREE_CODE(place) != BIT_FIELD_REF && !reverse_storage_order_for_component_p(place);
}

bool computes_same(gimple* a, gimple* b) {
  if (gimple_assign_rhs_code(a) != gimple_assign_rhs_code(b) ||
      !types_compatible_p(TREE_TYPE(gimple_assign_lhs(a)), TREE_TYPE(gimple_assign_lhs(b)))) {
    return false;
  }
  return std::equal(gimple_ops(a) + 1, gimple_ops(a) + gimple_num_ops(a), gimple_ops(b) + 1,
                    is_same_operand);
}

void replace_uses(tree name, tree replacement) {
  imm_use_iterator users;
  gimple* user = nullptr;
  FOR_EACH_IMM_USE_STMT(user, users, name) {
    use_operand_p use = nullptr;
    FOR_EACH_IMM_USE_ON_STMT(use, users) SET_USE(use, replacement);
    update_stmt(user);
  }
}

void replace_statement(gimple* assignment, tree result) {
  replace_uses(gimple_assign_lhs(assignment), result);
  gimple_stmt_iterator at = gsi_for_stmt(assignment);
  gsi_remove(&at, true);
  release_defs(assignment);
}

class Extractor {
 public:
  Extractor(class loop* loop, gcond* guard)
      : loop_(loop), exit_(single_exit(loop)), guard_(gsi_for_stmt(guard)) {
    for (gimple* statement : statements_of_loop(loop)) {
      if (gimple_store_p(statement)) stores_.push_back(statement);
    }
  }

  Premises extract() && {
    // Loads first, so that what is computed from equal ones is seen to be equal.
    while (settle_phis() || hoist_all(true) || hoist_all(false)) {
    }
    for (gimple* store : stores_) {
      tree place = gimple_assign_lhs(store);
      if (gimple_store_p(store) && is_fixed(place) && fits_register(place) && is_certain(store) &&
          !is_doubtful(place)) {
        promote(place);
      }
    }
    mark_virtual_operands_for_renaming(cfun);
    rewrite_into_loop_closed_ssa(nullptr, TODO_update_ssa);
    propagate_copies();
    return std::move(premises_);
  }

 private:
  bool is_fixed(tree operand) const {
    return all_names_in(operand, [&](tree name) {
      return !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name) && !is_defined_in(loop_, name);
    });
  }

  /// Whether it may differ from what the first iteration would have computed.
  bool is_doubtful(tree operand) const {
    return !all_names_in(operand, [&](tree name) { return !doubtful_.contains(name); });
  }

  /// Whether every iteration runs it.
  bool is_certain(gimple* statement) const {
    return dominated_by_p(CDI_DOMINATORS, exit_->src, gimple_bb(statement));
  }

  bool follows_store(gimple* load) const {
    if (gimple_vuse(load) == NULL_TREE) return false;
    gimple* state = SSA_NAME_DEF_STMT(gimple_vuse(load));
    return state != get_virtual_phi(loop_->header) && !is_fixed(gimple_vuse(load));
  }

  /// GCC passes a value that the test at the end has loaded on to the next iteration.
  bool settle_phis() {
    for (gphi* phi : phis_of(loop_->header)) {
      tree result = gimple_phi_result(phi);
      tree first = PHI_ARG_DEF_FROM_EDGE(phi, loop_preheader_edge(loop_));
      tree later = PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop_));
      if (!is_integer_or_pointer(TREE_TYPE(result)) || TREE_CODE(later) != SSA_NAME ||
          TREE_CODE(first) != SSA_NAME || !is_fixed(first) || !is_fixed(later)) {
        continue;
      }
      if (first != later) {
        if (std::ranges::count(hoisted_, SSA_NAME_DEF_STMT(later)) == 0) continue;
        premises_.equal_values.emplace_back(first, later);
        replace_in_loop(later, first);
      }
      replace_uses(result, first);
      gphi_iterator at = gsi_for_phi(phi);
      remove_phi_node(&at, true);
      return true;
    }
    return false;
  }

  void replace_in_loop(tree name, tree replacement) {
    for (gimple* statement : statements_of_loop(loop_)) {
      ssa_op_iter operands;
      use_operand_p use = nullptr;
      FOR_EACH_SSA_USE_OPERAND(use, statement, operands, SSA_OP_USE) {
        if (USE_FROM_PTR(use) == name) SET_USE(use, replacement);
      }
      update_stmt(statement);
    }
  }

  bool hoist_all(bool loads) {
    bool has_hoisted = false;
    for (gimple* statement : statements_of_loop(loop_)) {
      if (!is_gimple_assign(statement) || gimple_assign_load_p(statement) != loads) continue;
      has_hoisted = hoist(statement) || has_hoisted;
    }
    return has_hoisted;
  }

  bool hoist(gimple* statement) {
    tree result = gimple_assign_lhs(statement);
    const std::span operands(gimple_ops(statement) + 1, gimple_num_ops(statement) - 1);
    if (TREE_CODE(result) != SSA_NAME || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(result) ||
        !std::ranges::all_of(operands, [&](tree operand) { return is_fixed(operand); })) {
      return false;
    }
    const bool is_load = gimple_assign_load_p(statement);
    const auto writes_it = [&](gimple* store) {
      return is_same_operand(gimple_assign_lhs(store), operands[0]);
    };
    if (is_load && (!fits_register(operands[0]) || std::ranges::any_of(stores_, writes_it))) {
      return false;
    }
    for (gimple* twin : hoisted_) {
      if (!computes_same(twin, statement)) continue;
      replace_statement(statement, gimple_assign_lhs(twin));
      return true;
    }

    const bool is_speculated =
        !is_certain(statement) ||
        std::ranges::any_of(operands, [&](tree operand) { return is_doubtful(operand); });
    if (is_speculated && gimple_could_trap_p(statement)) return false;
    if (is_speculated || (is_load && follows_store(statement))) doubtful_.insert(result);
    if (is_load) premises_.cells.push_back({operands[0]});
    reset_flow_sensitive_info(result);
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gsi_remove(&at, false);
    if (is_speculated && may_overflow(statement)) {
      gsi_insert_seq_before(&guard_, rewrite_to_defined_overflow(statement), GSI_SAME_STMT);
    } else {
      gsi_insert_before(&guard_, statement, GSI_SAME_STMT);
      hoisted_.push_back(statement);
    }
    return true;
  }

  static bool may_overflow(gimple* statement) {
    tree type = TREE_TYPE(gimple_assign_lhs(statement));
    return is_integer_or_pointer(type) && TYPE_OVERFLOW_UNDEFINED(type) &&
           arith_code_with_undefined_signed_overflow(gimple_assign_rhs_code(statement));
  }

  /// Loads the cell ahead of the loop, and stores it behind.
  void promote(tree place) {
    premises_.cells.push_back({place, true});
    tree value = create_tmp_reg(TREE_TYPE(place), "cell");
    suppress_warning(value);
    for (gimple* statement : statements_of_loop(loop_)) {
      if (!gimple_assign_single_p(statement)) continue;
      if (is_same_operand(gimple_assign_lhs(statement), place)) {
        tree state = gimple_vdef(statement);
        unlink_stmt_vdef(statement);
        gimple_set_vdef(statement, NULL_TREE);
        release_ssa_name(state);
        gimple_assign_set_lhs(statement, value);
      } else if (is_same_operand(gimple_assign_rhs1(statement), place)) {
        gimple_assign_set_rhs1(statement, value);
      } else {
        continue;
      }
      gimple_set_vuse(statement, NULL_TREE);
      update_stmt(statement);
    }
    gassign* load = gimple_build_assign(value, unshare_expr(place));
    suppress_warning(load);
    gsi_insert_before(&guard_, load, GSI_SAME_STMT);
    gsi_insert_on_edge_immediate(exit_, gimple_build_assign(unshare_expr(place), value));
  }

  /// GCC's scalar evolutions stop at a copy.
  void propagate_copies() const {
    for (gimple* statement : statements_of_loop(loop_)) {
      if (!gimple_assign_ssa_name_copy_p(statement) ||
          !may_propagate_copy(gimple_assign_lhs(statement), gimple_assign_rhs1(statement))) {
        continue;
      }
      replace_statement(statement, gimple_assign_rhs1(statement));
    }
  }

  class loop* loop_;
  edge exit_;
  gimple_stmt_iterator guard_;
  std::vector<gimple*> stores_;
  std::vector<gimple*> hoisted_;
  std::unordered_set<tree> doubtful_;
  Premises premises_;
};

}  // namespace

Premises extract_cells(class loop* loop, gcond* guard) { return Extractor(loop, guard).extract(); }

}  // namespace tbda::plugin::feedback
