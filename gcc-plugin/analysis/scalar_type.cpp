#include "gcc-plugin/analysis/scalar_type.h"

#include "gcc-plugin/analysis/openmp/fortran_arrays.h"

namespace tbda::plugin {

using format::ScalarType;

ScalarType scalar_type_in(tree type) {
  type = strip_array_types(type);
  if (TREE_CODE(type) == COMPLEX_TYPE) type = TREE_TYPE(type);
  if (POINTER_TYPE_P(type)) return ScalarType::pointer;
  const std::int64_t bytes = int_size_in_bytes(type);
  if (SCALAR_FLOAT_TYPE_P(type) && !DECIMAL_FLOAT_TYPE_P(type))
    return bytes == 4 ? ScalarType::real_32 : bytes == 8 ? ScalarType::real_64 : ScalarType::other;
  if (TREE_CODE(type) == BOOLEAN_TYPE) return ScalarType::other;
  if (TREE_CODE(type) != INTEGER_TYPE) return ScalarType::any;
  return bytes == 2   ? ScalarType::integer_16
         : bytes == 4 ? ScalarType::integer_32
         : bytes == 8 ? ScalarType::integer_64
                      : ScalarType::any;
}

ScalarType scalar_type_of(tree operand) {
  if (operand == NULL_TREE) return ScalarType::any;
  if (AGGREGATE_TYPE_P(TREE_TYPE(operand))) return ScalarType::aggregate;
  if (openmp::is_in_descriptor(operand)) return ScalarType::descriptor;
  if (!flag_strict_aliasing && global_options_set.x_flag_strict_aliasing) return ScalarType::any;
  if (contains_bitfld_component_ref_p(operand) || reverse_storage_order_for_component_p(operand))
    return ScalarType::any;
  for (tree part = operand; handled_component_p(part); part = TREE_OPERAND(part, 0)) {
    if (TREE_CODE(part) == VIEW_CONVERT_EXPR || TREE_CODE(part) == BIT_FIELD_REF ||
        TREE_CODE(TREE_TYPE(TREE_OPERAND(part, 0))) == UNION_TYPE)
      return ScalarType::any;
  }
  tree base = get_base_address(operand);
  const bool aliases_all =
      TREE_CODE(base) == MEM_REF && TYPE_REF_CAN_ALIAS_ALL(TREE_TYPE(TREE_OPERAND(base, 1)));
  const Override with_types(flag_strict_aliasing, 1);
  return aliases_all || get_alias_set(TREE_TYPE(operand)) == 0 ? ScalarType::any
                                                               : scalar_type_in(TREE_TYPE(operand));
}

}  // namespace tbda::plugin
