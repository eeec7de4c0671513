#include "gcc-plugin/transform/outline/twins.h"

#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/transform/outline/state.h"

namespace tbda::plugin::outline {

tree bytes_at(tree type, tree pointer, std::size_t offset) {
  return build2(MEM_REF, type, pointer, build_int_cstu(build_pointer_type(char_type_node), offset));
}

tree plain_type(tree operand) {
  return portable_type(build_qualified_type(TREE_TYPE(operand), TYPE_UNQUALIFIED));
}

void Twins::share(tree variable, tree pointer) {
  shared_.insert(variable);
  define(variable, bytes_at(TREE_TYPE(variable), pointer));
}

tree Twins::twin_of(tree original) {
  tree& twin = copies_[original];
  if (twin != NULL_TREE) return twin;
  if (TREE_CODE(original) != SSA_NAME) {
    twin = make_local(portable_type(TREE_TYPE(original)));
    SET_DECL_ALIGN(twin, DECL_ALIGN(original));
    TREE_ADDRESSABLE(twin) = is_reachable(original);
    DECL_NOT_GIMPLE_REG_P(twin) = is_gimple_reg_type(TREE_TYPE(twin));
  } else if (SSA_NAME_IS_DEFAULT_DEF(original)) {
    twin = build_zero_cst(plain_type(original));  // it was never initialised
  } else {
    twin = make_ssa_name(plain_type(original));
  }
  return twin;
}

bool Twins::is_reachable(tree original) const {
  if (!DECL_P(original) && !REFERENCE_CLASS_P(original)) return false;
  tree base = get_base_address(original);
  if (!DECL_P(base)) return TREE_CODE(base) == MEM_REF;
  if (is_global_var(base)) return !TREE_READONLY(base) || TREE_ADDRESSABLE(TREE_TYPE(base));
  return shared_.contains(base) || TREE_ADDRESSABLE(base) || TREE_ADDRESSABLE(TREE_TYPE(base));
}

tree Twins::translate(tree original) {
  if (original == NULL_TREE) return NULL_TREE;
  if (TREE_CODE(original) == SSA_NAME || (SSA_VAR_P(original) && !is_global_var(original))) {
    return unshare_expr(twin_of(original));
  }
  if (TREE_CODE(original) == CONSTRUCTOR) {
    vec<constructor_elt, va_gc>* parts = vec_safe_copy(CONSTRUCTOR_ELTS(original));
    for (constructor_elt& part : parts) part.value = translate(part.value);
    return build_constructor(TREE_TYPE(original), parts);
  }
  if (!EXPR_P(original)) return original;
  if (TREE_CODE(original) == ADDR_EXPR) {
    tree type = portable_type(TREE_TYPE(original));
    return builder_.value(fold_convert(type, address_of(translate(TREE_OPERAND(original, 0)))));
  }
  tree copy = copy_node(original);
  SET_EXPR_LOCATION(copy, UNKNOWN_LOCATION);
  for (int i = 0; i < TREE_OPERAND_LENGTH(copy); ++i) {
    tree& operand = TREE_OPERAND(copy, i);
    // Taking this address apart would make the variable addressable.
    const bool is_plain_base = TREE_CODE(copy) == MEM_REF && TREE_CODE(operand) == ADDR_EXPR &&
                               !is_reachable(TREE_OPERAND(operand, 0));
    operand = is_plain_base ? build_fold_addr_expr(translate(TREE_OPERAND(operand, 0)))
                            : translate(operand);
  }
  if (TREE_CODE(copy) == MEM_REF) MR_DEPENDENCE_CLIQUE(copy) = MR_DEPENDENCE_BASE(copy) = 0;
  return copy;
}

Twins::Bytes Twins::bytes_of(tree place) {
  const InnerReference inner = inner_reference(place);
  tree offset = inner.offset == NULL_TREE ? size_zero_node : fold_convert(sizetype, inner.offset);
  return {inner.base, size_binop(PLUS_EXPR, offset, size_int(inner.first_byte)), inner.size};
}

tree Twins::address_of(const Bytes& bytes) {
  const bool is_indirect = TREE_CODE(bytes.base) == MEM_REF;
  tree start = is_indirect ? TREE_OPERAND(bytes.base, 0) : build_fold_addr_expr(bytes.base);
  tree skipped = is_indirect ? fold_convert(sizetype, TREE_OPERAND(bytes.base, 1)) : size_zero_node;
  return fold_build_pointer_plus(fold_convert(ptr_type_node, start),
                                 size_binop(PLUS_EXPR, skipped, bytes.offset));
}

tree Twins::address_of(tree place) { return builder_.value(address_of(bytes_of(place))); }

}  // namespace tbda::plugin::outline
