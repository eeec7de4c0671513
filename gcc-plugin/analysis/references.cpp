#include "gcc-plugin/analysis/references.h"

#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/analysis/variables.h"

namespace tbda::plugin {
namespace {

bool is_tracked_memory(tree operand) {
  if (!DECL_P(operand) && !REFERENCE_CLASS_P(operand)) return false;
  tree base = get_base_address(operand);
  if (base == NULL_TREE || !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base))) ||
      is_empty_type(TREE_TYPE(operand))) {
    return false;
  }
  if (TREE_CODE(base) == MEM_REF) return true;
  if (!VAR_P(base)) return TREE_CODE(base) == PARM_DECL || is_result_in_memory(base);
  return !is_constant_object(base) && !DECL_HARD_REGISTER(base);
}

/// A bit-field shares its memory location with the bit-fields next to it.
tree widened_to_location(tree operand) {
  if (TREE_CODE(operand) != COMPONENT_REF) return operand;
  tree field = TREE_OPERAND(operand, 1);
  tree run =
      DECL_BIT_FIELD_TYPE(field) != NULL_TREE ? DECL_BIT_FIELD_REPRESENTATIVE(field) : nullptr;
  if (run == NULL_TREE) return operand;
  return build3(COMPONENT_REF, TREE_TYPE(run), TREE_OPERAND(operand, 0), run,
                TREE_OPERAND(operand, 2));
}

std::optional<Reference> reference_to(tree operand, gimple* statement, bool is_write) {
  if (operand == NULL_TREE) return std::nullopt;
  tree size = NULL_TREE;
  if (TREE_CODE(operand) == WITH_SIZE_EXPR) {
    size = TREE_OPERAND(operand, 1);
    operand = TREE_OPERAND(operand, 0);
  }
  if (!is_tracked_memory(operand)) return std::nullopt;

  const InnerReference inner = inner_reference(widened_to_location(operand));
  if (size == NULL_TREE) {
    if (inner.size == 0) return std::nullopt;
    size = size_int(inner.size);
  }
  tree address = build_fold_addr_expr(inner.base);
  if (inner.offset != NULL_TREE) address = fold_build_pointer_plus(address, inner.offset);
  address = fold_build_pointer_plus(address, size_int(inner.first_byte));
  return Reference{statement, is_write, operand, address, size, root_variable(operand)};
}

}  // namespace

bool is_constant_object(tree base) {
  if (!VAR_P(base)) return CONSTANT_CLASS_P(base) || TREE_CODE(base) == CONST_DECL;
  return TREE_READONLY(base) && is_global_var(base) && !TREE_THIS_VOLATILE(base);
}

std::vector<Reference> memory_references(gimple* statement) {
  std::vector<Reference> references;
  const auto add = [&](tree operand, bool is_write, bool is_after = false) {
    if (std::optional<Reference> reference = reference_to(operand, statement, is_write)) {
      reference->is_after = is_after;
      references.push_back(std::move(*reference));
    }
  };

  if (gimple_assign_single_p(statement) && !gimple_clobber_p(statement)) {
    add(gimple_assign_rhs1(statement), false);
    add(gimple_assign_lhs(statement), true);
  } else if (auto* result = dyn_cast<greturn*>(statement)) {
    add(gimple_return_retval(result), false);
  } else if (auto* call = dyn_cast<gcall*>(statement)) {
    for (unsigned i = 0; i < gimple_call_num_args(call); ++i) add(gimple_call_arg(call, i), false);
    tree target = gimple_call_lhs(call);
    // An object that cannot be copied is built in place, by the callee's own references.
    if (target == NULL_TREE || TREE_ADDRESSABLE(TREE_TYPE(target))) return references;
    // A callee that builds its result in place takes that memory for a new local of its own, so
    // the write meets the earlier accesses only before the call.
    if (gimple_call_return_slot_opt_p(call)) add(target, true);
    add(target, true, true);
  }
  return references;
}

}  // namespace tbda::plugin
