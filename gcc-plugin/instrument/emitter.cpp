#include "gcc-plugin/instrument/emitter.h"

namespace tbda::plugin {
namespace {

/// The versions of a variable that meet on an abnormal edge must never be live at once. So what the
/// calls after a statement need of such a variable is copied before the statement redefines it.
void copy_abnormal_operands(std::vector<HookCall>& calls, gimple* statement) {
  const auto copy = [](tree* node, int*, void* data) -> tree {
    auto* defining = static_cast<gimple*>(data);
    if (TREE_CODE(*node) != SSA_NAME || !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(*node) ||
        SSA_NAME_DEF_STMT(*node) == defining) {
      return NULL_TREE;
    }
    tree value = std::exchange(*node, make_ssa_name(TREE_TYPE(*node)));
    gimple_stmt_iterator at = gsi_for_stmt(defining);
    gsi_insert_before(&at, gimple_build_assign(*node, value), GSI_SAME_STMT);
    return NULL_TREE;
  };
  for (HookCall& call : calls) {
    for (tree& argument : call.arguments) {
      argument = unshare_expr(argument);
      walk_tree(&argument, copy, statement, nullptr);
    }
  }
}

void queue_on_edge(edge jump, gimple_seq statements) {
  if (jump != nullptr && statements != nullptr) gsi_insert_seq_on_edge(jump, statements);
}

}  // namespace

tree evaluate(tree expression, gimple_seq* statements) {
  expression = unshare_expr(expression);
  mark_addresses_taken(expression);
  gimple_seq more = nullptr;
  tree value = force_gimple_operand(expression, &more, true, NULL_TREE);
  gimple_seq_add_seq_without_update(statements, more);
  return value;
}

gimple_seq build_calls(const std::vector<HookCall>& calls, location_t location) {
  gimple_seq statements = nullptr;
  for (const HookCall& call : calls) {
    auto_vec<tree> values;
    tree parameter = TYPE_ARG_TYPES(TREE_TYPE(call.hook));
    for (tree argument : call.arguments) {
      values.safe_push(evaluate(converted(argument, TREE_VALUE(parameter)), &statements));
      parameter = TREE_CHAIN(parameter);
    }
    gcall* statement = gimple_build_call_vec(call.hook, values);
    gimple_call_set_lhs(statement, call.result);
    gimple_set_location(statement, location);
    gimple_seq_add_stmt_without_update(&statements, statement);
  }
  return statements;
}

void remove_event(gimple* call) {
  gimple_stmt_iterator at = gsi_for_stmt(call);
  gsi_remove(&at, true);
}

void Emitter::commit() {
  const location_t function_location = DECL_SOURCE_LOCATION(current_function_decl);
  edge entry = single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun));
  queue_on_edge(entry, build_calls(at_entry_, function_location));
  queue_on_edge(entry, build_calls(on_edge_[entry], function_location));

  // In the function's own order, which keeps the compiler's output reproducible.
  for (basic_block block : all_blocks()) {
    for (gimple* statement : statements_of(block)) commit_around(statement);
    if (at_start_.contains(block)) {
      gimple_stmt_iterator start = gsi_after_labels(block);
      gsi_insert_seq_before(&start, build_calls(at_start_[block], UNKNOWN_LOCATION), GSI_SAME_STMT);
    }
    if (block->succs == nullptr) continue;
    for (edge jump : *block->succs) {
      if (on_edge_.contains(jump))
        queue_on_edge(jump, build_calls(on_edge_[jump], jump->goto_locus));
    }
  }
  gsi_commit_edge_inserts();
}

void Emitter::commit_around(gimple* statement) {
  const location_t location = gimple_location(statement);
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  if (before_.contains(statement)) {
    gsi_insert_seq_before(&at, build_calls(before_[statement], location), GSI_SAME_STMT);
  }
  if (!after_.contains(statement)) return;
  Calls& calls = after_[statement];
  if (!is_reentry_point(statement)) copy_abnormal_operands(calls, statement);
  if (!stmt_ends_bb_p(statement)) {
    gsi_insert_seq_after(&at, build_calls(calls, location), GSI_SAME_STMT);
  } else if (edge onward = find_fallthru_edge(gimple_bb(statement)->succs)) {
    queue_on_edge(onward, build_calls(calls, location));
  }
}

}  // namespace tbda::plugin
