// Nothing here may merge, move or drop what the source reads and writes, which rules out GCC's own
// propagation passes: only the addresses that inlined calls hand on are propagated.
#include "gcc-plugin/instrument/accessors.h"

#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/compat/assertions.h"
#include "gcc-plugin/frontend/directives/placeholders.h"
#include "gcc-plugin/frontend/markers.h"
#include "gcc-plugin/instrument/lifetimes.h"
#include "gcc-plugin/instrument/selection.h"
#include "gcc-plugin/transform/inlining.h"

namespace tbda::plugin {
namespace {

constexpr std::ptrdiff_t max_accessor_statements = 40;

// Each round frees the objects behind one more level of references, as in a lambda's captures.
constexpr int max_register_rounds = 3;

/// Whether GCC could inline the current function if it were optimising.
bool is_inlinable() {
  const Override allow(flag_no_inline, 0);
  const bool was_uninlinable = DECL_UNINLINABLE(current_function_decl);
  const bool inlinable = tree_inlinable_function_p(current_function_decl);
  DECL_UNINLINABLE(current_function_decl) = was_uninlinable;
  return inlinable;
}

bool is_accessor(cgraph_node* node) {
  const bool is_forced = is_always_inline(node->decl);
  if (!is_forced && !DECL_DECLARED_INLINE_P(node->decl)) return false;
  const std::vector<gimple*> statements = all_statements();
  if (std::any_of(statements.begin(), statements.end(), is_marker) || mark_dfs_back_edges()) {
    return false;
  }
  const auto counts = [](gimple* statement) {
    return !gimple_clobber_p(statement) && gimple_code(statement) != GIMPLE_PREDICT;
  };
  const bool is_small =
      std::count_if(statements.begin(), statements.end(), counts) <= max_accessor_statements;
  return (is_forced || is_small) && !node->calls_comdat_local && is_inlinable();
}

bool inline_accessors_into(cgraph_node* node, const std::unordered_set<cgraph_node*>& accessors) {
  // Unoptimised, the inliner copies each argument, so that a variable is read where it is passed.
  const Override copy_arguments(optimize, 0);
  return inline_calls(node,
                      [&](gcall*, cgraph_node* callee) { return accessors.contains(callee); });
}

/// The constant address that the statement gives to a temporary, or null.
tree constant_address(gimple* statement) {
  if (!is_gimple_assign(statement)) return NULL_TREE;
  tree name = gimple_assign_lhs(statement);
  if (TREE_CODE(name) != SSA_NAME || !POINTER_TYPE_P(TREE_TYPE(name)) ||
      SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name) || is_users_variable(SSA_NAME_VAR(name))) {
    return NULL_TREE;
  }
  tree value = gimple_fold_stmt_to_constant(statement, [](tree operand) { return operand; });
  return value != NULL_TREE && TREE_CODE(value) == ADDR_EXPR ? value : NULL_TREE;
}

void substitute(tree name, tree address, std::vector<gimple*>& changed) {
  imm_use_iterator uses;
  gimple* user = nullptr;
  FOR_EACH_IMM_USE_STMT(user, uses, name) {
    // Calls keep their arguments, lest GCC folds a library call that the source makes.
    if (!is_gimple_assign(user) && !is_gimple_debug(user)) continue;
    use_operand_p use = nullptr;
    FOR_EACH_IMM_USE_ON_STMT(use, uses) SET_USE(use, unshare_expr(address));
    changed.push_back(user);
  }
}

bool propagate_addresses() {
  bool any = false;
  std::vector<gimple*> pending = all_statements();
  while (!pending.empty()) {
    gimple* statement = pending.back();
    pending.pop_back();
    tree address = gimple_bb(statement) != nullptr ? constant_address(statement) : NULL_TREE;
    if (address == NULL_TREE || directives::own_value_in(gimple_assign_lhs(statement))) continue;

    tree name = gimple_assign_lhs(statement);
    std::vector<gimple*> changed;
    substitute(name, address, changed);
    for (gimple* user : changed) {
      gimple_stmt_iterator at = gsi_for_stmt(user);
      fold_stmt_inplace(&at);
      if (gimple_assign_single_p(user) && TREE_CODE(gimple_assign_rhs1(user)) == ADDR_EXPR) {
        recompute_tree_invariant_for_addr_expr(gimple_assign_rhs1(user));
      }
      update_stmt(user);
      if (maybe_clean_eh_stmt(user)) gimple_purge_dead_eh_edges(gimple_bb(user));
      pending.push_back(user);
      any |= !is_gimple_debug(user);
    }
    if (has_zero_uses(name)) {
      gimple_stmt_iterator at = gsi_for_stmt(statement);
      gsi_remove(&at, true);
      release_defs(statement);
    }
  }
  return any;
}

void tidy() {
  cleanup_tree_cfg(TODO_update_ssa);
  if (need_ssa_update_p(cfun)) update_ssa(TODO_update_ssa);
}

/// GCC would put this part of a variable of the source into a register that no longer tells whose
/// it is: the variable has no name, or a variable subscript selects its only element.
bool would_lose_its_name(tree part, tree whole) {
  if (is_nameless_variable(whole)) return true;
  for (; handled_component_p(part); part = TREE_OPERAND(part, 0)) {
    if (TREE_CODE(part) == ARRAY_REF && TREE_CODE(TREE_OPERAND(part, 1)) != INTEGER_CST &&
        int_size_in_bytes(TREE_TYPE(part)) == int_size_in_bytes(TREE_TYPE(TREE_OPERAND(part, 0))))
      return is_users_variable(whole);
  }
  return false;
}

void run_keeping_names(gimple_opt_pass* pass) {
  std::vector<tree> kept;
  for (gimple* statement : all_statements()) {
    if (!gimple_assign_single_p(statement)) continue;
    for (tree part : {gimple_assign_lhs(statement), gimple_assign_rhs1(statement)}) {
      tree whole = get_base_address(part);
      if (whole == NULL_TREE || !DECL_P(whole) || TREE_ADDRESSABLE(whole) ||
          !would_lose_its_name(part, whole))
        continue;
      TREE_ADDRESSABLE(whole) = 1;
      kept.push_back(whole);
    }
  }
  pass->execute(cfun);
  for (tree whole : kept) TREE_ADDRESSABLE(whole) = 0;
}

/// GCC drops the end of life of an aggregate that it has split, even if a call still takes it
/// whole.
void split_aggregates() {
  static gimple_opt_pass* const pass = make_pass_sra_early(g);
  struct Ending {
    gimple* statement;
    gimple* copy;
    gimple* placeholder;
  };
  std::vector<Ending> endings;
  for (gimple* statement : all_statements()) {
    if (!ends_life(statement)) continue;
    gimple* copy = gimple_build_assign(gimple_assign_lhs(statement), gimple_assign_rhs1(statement));
    endings.push_back({statement, copy, gimple_build_nop()});
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gsi_insert_after(&at, endings.back().placeholder, GSI_SAME_STMT);
  }
  run_keeping_names(pass);
  for (const Ending& ending : endings) {
    gimple_stmt_iterator at = gsi_for_stmt(ending.placeholder);
    if (gimple_bb(ending.statement) == nullptr) gsi_insert_before(&at, ending.copy, GSI_SAME_STMT);
    gsi_remove(&at, true);
  }
}

void move_objects_to_registers() {
  tidy();
  fold_dormant_assertions();
  for (int round = 0; round < max_register_rounds; ++round) {
    if (!propagate_addresses() && round > 0) break;
    tidy();
    execute_update_addresses_taken();
    split_aggregates();
    tidy();
  }
}

std::vector<cgraph_node*> callees_first() {
  std::vector<cgraph_node*> order = callers_first();
  std::reverse(order.begin(), order.end());
  std::erase_if(order, [](cgraph_node* node) { return !is_instrumented(node); });
  return order;
}

}  // namespace

void inline_accessors() {
  std::unordered_set<cgraph_node*> accessors;
  for (cgraph_node* node : callees_first()) {
    const InFunction scope(node);
    // Callees have been found not to throw since this body was last visited.
    if ((execute_fixup_cfg() & TODO_cleanup_cfg) != 0) tidy();
    scope_temporaries();
    if (need_ssa_update_p(cfun)) update_ssa(TODO_update_ssa);
    cgraph_edge::rebuild_edges();
    if (inline_accessors_into(node, accessors)) {
      move_objects_to_registers();
      cgraph_edge::rebuild_edges();
    }
    if (is_accessor(node)) accessors.insert(node);
  }
  symtab->remove_unreachable_nodes(nullptr);
}

}  // namespace tbda::plugin
