#include "gcc-plugin/instrument/emitter.h"

namespace tbda::plugin {
namespace {

constexpr std::string_view event_hook = "__tbda_event";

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

tree declare_hook(const char* name, tree result, std::vector<tree> parameters) {
  // Hooks are declared and used within one pass, so the garbage collector cannot take them between.
  static std::map<std::string, tree> hooks;
  tree& hook = hooks[name];
  if (hook != NULL_TREE) return hook;
  const int count = static_cast<int>(parameters.size());
  tree type = build_variant_type_copy(build_function_type_array(result, count, parameters.data()));
  if (flag_tm)
    TYPE_ATTRIBUTES(type) = build_tree_list(get_identifier("transaction_pure"), NULL_TREE);
  hook = build_fn_decl(name, type);
  SET_DECL_ASSEMBLER_NAME(hook, DECL_NAME(hook));
  for (const char* attribute : {"leaf", "noplt"}) {
    DECL_ATTRIBUTES(hook) = tree_cons(get_identifier(attribute), NULL_TREE, DECL_ATTRIBUTES(hook));
  }
  DECL_VISIBILITY(hook) = VISIBILITY_DEFAULT;
  DECL_VISIBILITY_SPECIFIED(hook) = 1;
  return hook;
}

HookCall event(abi::Op op, Index index, std::vector<tree> operands) {
  gcc_assert(std::ssize(operands) == abi::operand_count(op));
  operands.insert(operands.begin(), word(abi::head(op, index)));
  return append(std::move(operands));
}

HookCall append(std::vector<tree> words) {
  const std::string name = std::string(event_hook) + std::to_string(words.size() - 1);
  const std::vector<tree> parameters(words.size(), uint64_type_node);
  return {declare_hook(name.c_str(), void_type_node, parameters), std::move(words)};
}

std::optional<abi::Word> event_head(gimple* statement) {
  tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  if (callee == NULL_TREE || !DECL_ARTIFICIAL(callee) || !name_of(callee).starts_with(event_hook)) {
    return std::nullopt;
  }
  return tree_to_uhwi(gimple_call_arg(statement, 0));
}

void remove_event(gimple* call) {
  gimple_stmt_iterator at = gsi_for_stmt(call);
  unlink_stmt_vdef(call);
  gsi_remove(&at, true);
}

bool is_reentry_point(gimple* statement) {
  return is_gimple_call(statement) && ((gimple_call_flags(statement) & ECF_RETURNS_TWICE) != 0 ||
                                       gimple_call_builtin_p(statement, BUILT_IN_SETJMP_RECEIVER));
}

void Emitter::at_entry(HookCall call) { at_entry_.push_back(std::move(call)); }

void Emitter::at_start(basic_block block, HookCall call) {
  gimple* first = gsi_stmt(gsi_start_nondebug_after_labels_bb(block));
  if (first != nullptr && is_reentry_point(first)) {
    after(first, std::move(call));
  } else {
    at_start_[block].push_back(std::move(call));
  }
}

void Emitter::before(gimple* statement, HookCall call) {
  (is_reentry_point(statement) ? after_ : before_)[statement].push_back(std::move(call));
}

void Emitter::after(gimple* statement, HookCall call) {
  after_[statement].push_back(std::move(call));
}

void Emitter::on_edge(edge jump, HookCall call) { on_edge_[jump].push_back(std::move(call)); }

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
