#include "gcc-plugin/analysis/hook_plan.h"

namespace tbda::plugin {
namespace {

constexpr std::string_view event_hook = "__tbda_event";

}  // namespace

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
  if (op == abi::Op::reallocate) {
    return {declare_hook("__tbda_reallocate", void_type_node, std::vector(3, uint64_type_node)),
            std::move(operands)};
  }
  const std::string name = std::string(event_hook) + std::to_string(operands.size());
  operands.insert(operands.begin(), word(abi::head(op, index)));
  tree hook =
      declare_hook(name.c_str(), void_type_node, std::vector(operands.size(), uint64_type_node));
  DECL_IS_NOVOPS(hook) = 1;
  return {hook, std::move(operands)};
}

std::optional<abi::Word> event_head(gimple* statement) {
  tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  if (callee == NULL_TREE || !DECL_ARTIFICIAL(callee) || !name_of(callee).starts_with(event_hook)) {
    return std::nullopt;
  }
  return tree_to_uhwi(gimple_call_arg(statement, 0));
}

bool is_reentry_point(gimple* statement) {
  return is_gimple_call(statement) && ((gimple_call_flags(statement) & ECF_RETURNS_TWICE) != 0 ||
                                       gimple_call_builtin_p(statement, BUILT_IN_SETJMP_RECEIVER));
}

void HookPlan::at_entry(HookCall call) { at_entry_.push_back(std::move(call)); }

void HookPlan::at_start(basic_block block, HookCall call) {
  gimple* first = gsi_stmt(gsi_start_nondebug_after_labels_bb(block));
  if (first != nullptr && is_reentry_point(first)) {
    after(first, std::move(call));
  } else {
    at_start_[block].push_back(std::move(call));
  }
}

void HookPlan::before(gimple* statement, HookCall call) {
  (is_reentry_point(statement) ? after_ : before_)[statement].push_back(std::move(call));
}

void HookPlan::after(gimple* statement, HookCall call) {
  after_[statement].push_back(std::move(call));
}

void HookPlan::on_edge(edge jump, HookCall call) { on_edge_[jump].push_back(std::move(call)); }

}  // namespace tbda::plugin
