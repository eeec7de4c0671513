#include "gcc-plugin/analysis/types.h"

namespace tbda::plugin {

bool holds_values_of(tree wide, tree narrow) {
  if (SCALAR_FLOAT_TYPE_P(wide) && SCALAR_FLOAT_TYPE_P(narrow))
    return TYPE_PRECISION(wide) >= TYPE_PRECISION(narrow);
  if (!INTEGRAL_TYPE_P(wide) || !INTEGRAL_TYPE_P(narrow)) {
    return TREE_CODE(wide) == TREE_CODE(narrow) || (POINTER_TYPE_P(wide) && POINTER_TYPE_P(narrow));
  }
  if (TYPE_UNSIGNED(wide) == TYPE_UNSIGNED(narrow)) {
    return TYPE_PRECISION(wide) >= TYPE_PRECISION(narrow);
  }
  return TYPE_UNSIGNED(narrow) && TYPE_PRECISION(wide) > TYPE_PRECISION(narrow);
}

bool computes_as_word(tree type) {
  return is_countable_type(type) &&
         (TYPE_PRECISION(type) == 64 || (INTEGRAL_TYPE_P(type) && !can_wrap(type)));
}

bool keeps_word(tree from, tree to) {
  return is_countable_type(from) && is_countable_type(to) &&
         (TYPE_PRECISION(to) == 64 || holds_values_of(to, from));
}

tree converted(tree value, tree type) {
  // GCC sign-extends a pointer that is converted to a wider integer.
  if (POINTER_TYPE_P(TREE_TYPE(value)) && !POINTER_TYPE_P(type)) {
    value = fold_convert(pointer_sized_int_node, value);
  }
  return fold_convert(type, value);
}

}  // namespace tbda::plugin
