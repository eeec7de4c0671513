// Nothing here may merge, move or drop what the source reads and writes, which rules out GCC's own
// propagation passes: only the addresses that inlined calls hand on are propagated.
#include "gcc-plugin/instrument/accessors.h"

#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/compat/assertions.h"
#include "gcc-plugin/frontend/directives/placeholders.h"
#include "gcc-plugin/frontend/markers.h"
#include "gcc-plugin/instrument/lifetimes.h"
#include "gcc-plugin/instrument/selection.h"

// clang-format off
#include <sreal.h>
#include <alloc-pool.h>
#include <symbol-summary.h>
#include <tree-vrp.h>
#if BUILDING_GCC_MAJOR >= 14
#include <ipa-cp.h>
#endif
#include <ipa-prop.h>
#include <ipa-fnsummary.h>
#include <ipa-inline.h>
#include <ipa-utils.h>
// clang-format on

namespace tbda::plugin {
namespace {

constexpr std::ptrdiff_t max_accessor_statements = 40;

// Each round frees the objects behind one more level of references, as in a lambda's captures.
constexpr int max_register_rounds = 3;

bool is_always_inline(tree function) {
  return lookup_attribute("always_inline", DECL_ATTRIBUTES(function)) != NULL_TREE;
}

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

bool may_inline(cgraph_edge* call, cgraph_node* callee) {
  tree caller = call->caller->decl;
  tree personality = DECL_FUNCTION_PERSONALITY(callee->decl);
  return cgraph_inline_failed_type(call->inline_failed) != CIF_FINAL_ERROR &&
         !call->call_stmt_cannot_inline_p &&
         (personality == NULL_TREE || DECL_FUNCTION_PERSONALITY(caller) == NULL_TREE ||
          DECL_FUNCTION_PERSONALITY(caller) == personality) &&
         targetm.target_option.can_inline_p(caller, callee->decl) &&
         (is_always_inline(callee->decl) || opts_for_fn(caller) == opts_for_fn(callee->decl));
}

/// The inliner takes a remaining `always_inline` call for an error unless it was once indirect.
/// GCC inlines those later, by when the edges have been rebuilt.
void excuse_remaining_calls(cgraph_node* node) {
  for (cgraph_edge* call = node->callees; call != nullptr; call = call->next_callee) {
    if (call->inline_failed == CIF_OK) {
      excuse_remaining_calls(call->callee);
    } else {
      call->indirect_inlining_edge = 1;
    }
  }
}

bool inline_calls(cgraph_node* node, const std::unordered_set<cgraph_node*>& accessors) {
  bool any = false;
  for (cgraph_edge* call = node->callees; call != nullptr; call = call->next_callee) {
    enum availability availability = AVAIL_UNSET;
    cgraph_node* callee = call->callee->ultimate_alias_target(&availability, node);
    if (availability <= AVAIL_INTERPOSABLE || !accessors.contains(callee) ||
        !may_inline(call, callee)) {
      continue;
    }
    call->inline_failed = CIF_OK;
    DECL_POSSIBLY_INLINED(callee->decl) = 1;
    if (call->callee != callee) call->redirect_callee(callee);
    clone_inlined_nodes(call, true, false, nullptr);
    any = true;
  }
  if (!any) return false;
  node->calls_comdat_local = node->check_calls_comdat_local_p();

  // Unoptimised, the inliner copies each argument, so that a variable is read where it is passed.
  const Override copy_arguments(optimize, 0);
  excuse_remaining_calls(node);
  node->remove_all_references();
  optimize_inline_calls(node->decl);
  return true;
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
  std::vector<cgraph_node*> order(symtab->cgraph_count);
  order.resize(ipa_reverse_postorder(order.data()));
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
    if (inline_calls(node, accessors)) {
      move_objects_to_registers();
      cgraph_edge::rebuild_edges();
    }
    if (is_accessor(node)) accessors.insert(node);
  }
  symtab->remove_unreachable_nodes(nullptr);
}

}  // namespace tbda::plugin
