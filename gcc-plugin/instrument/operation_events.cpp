#include "gcc-plugin/instrument/operation_events.h"

#include "gcc-plugin/analysis/library/library.h"

namespace tbda::plugin {
namespace {

using abi::Op;

HookCall event_of(const Reference& reference, Index index) {
  if (reference.is_scalar()) return event(Op::scalar, index);
  if (reference.is_release) return event(Op::release, index, {reference.address});
  if (reference.finder != NULL_TREE) {
    HookCall call{get_callee_fndecl(reference.finder), {word(index)}};
    for (int i = 1; i < call_expr_nargs(reference.finder); ++i) {
      call.arguments.push_back(CALL_EXPR_ARG(reference.finder, i));
    }
    return call;
  }
  if (reference.may_be_absent) {
    tree hook = declare_hook("__tbda_access_if_any", void_type_node,
                             {uint32_type_node, ptr_type_node, size_type_node});
    return {hook, {word(index), reference.address, reference.size}};
  }
  if (reference.is_array) {
    tree hook =
        declare_hook("__tbda_access_array", void_type_node, {uint32_type_node, ptr_type_node});
    return {hook, {word(index), reference.address}};
  }
  if (reference.fixed_size() != 0) return event(Op::access, index, {reference.address});
  return event(Op::access_bytes, index, {reference.address, reference.size});
}

HookCall event_of(gimple* call, Index index) {
  const Effects effects = is_gimple_call(call) ? effects_of(as_a<gcall*>(call)) : Effects{};
  if (effects.is_seen != NULL_TREE) {
    tree hook = declare_hook("__tbda_call_unless", void_type_node,
                             {uint64_type_node, uint32_type_node, uint64_type_node});
    tree callback = effects.callback != NULL_TREE ? effects.callback : word(0);
    return {hook, {effects.is_seen, word(index), callback}};
  }
  if (!is_indirect(call)) return event(Op::call, index);
  tree target = gimple_call_fn(call);
  if (TREE_CODE(target) == OBJ_TYPE_REF) target = OBJ_TYPE_REF_EXPR(target);
  return event(Op::call_indirect, index, {target});
}

}  // namespace

void emit_operations(const Operations& operations, Emitter& emitter) {
  for (const auto& [call, birth] : operations.births) emitter.after(call, birth);
  for (Index index = 0; const Reference& reference : operations.references) {
    HookCall call = event_of(reference, index++);
    if (reference.is_after) {
      emitter.after(reference.statement, std::move(call));
    } else {
      emitter.before(reference.statement, std::move(call));
    }
  }
  for (Index index = 0; gimple * call : operations.calls) {
    emitter.before(call, event_of(call, index++));
  }
}

}  // namespace tbda::plugin
