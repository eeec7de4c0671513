// A result that can wrap is the exact result inside a `wrap` operator. Sums and products do not
// care whether their operands have wrapped, so only the outermost such operator is kept.
#include "gcc-plugin/analysis/access_paths.h"
#include "gcc-plugin/analysis/model/values.h"
#include "gcc-plugin/compat/renamed.h"

namespace tbda::plugin {
namespace {

Opcode wrap_of(tree type) {
  return TYPE_UNSIGNED(type) ? Opcode::wrap_unsigned : Opcode::wrap_signed;
}

bool is_truth(tree type) { return TYPE_PRECISION(type) == 1 && TYPE_UNSIGNED(type); }

/// The statement that computes a temporary, or null.
gassign* assignment_of(tree value) {
  if (TREE_CODE(value) != SSA_NAME || SSA_NAME_VAR(value) != NULL_TREE) return nullptr;
  return dyn_cast<gassign*>(SSA_NAME_DEF_STMT(value));
}

}  // namespace

Value Values::constant_of_type(std::int64_t bits, tree type) {
  return algebra_.make(wrap_of(type), TYPE_PRECISION(type), {algebra_.constant(bits)});
}

Value Values::wrapped(Value value, tree type) {
  return can_wrap(type) ? algebra_.make(wrap_of(type), TYPE_PRECISION(type), {value}) : value;
}

Value Values::unwrapped(Value value, tree type) {
  const bool is_modular = can_wrap(type) || POINTER_TYPE_P(type);
  return is_modular ? algebra_.unwrapped(value, TYPE_PRECISION(type)) : value;
}

Value Values::convert(Value value, tree from, tree to, int depth) {
  if (POINTER_TYPE_P(from) != POINTER_TYPE_P(to)) return data(to, depth);
  if (POINTER_TYPE_P(to) || holds_values_of(to, from)) return value;
  const unsigned bits = TYPE_PRECISION(to);
  return algebra_.make(wrap_of(to), bits, {algebra_.unwrapped(value, bits)});
}

std::optional<Value> Values::operate(tree_code code, tree type, std::span<const tree> operands,
                                     gimple* user) {
  if (code == LE_EXPR || code == GT_EXPR) {
    const std::optional<Value> is_within = range_test(operands[0], operands[1], user);
    if (is_within) return code == LE_EXPR ? *is_within : algebra_.negation(*is_within);
  }
  std::vector<Value> values;
  for (tree operand : operands) {
    if (!is_countable_type(TREE_TYPE(operand))) return std::nullopt;
    values.push_back(of(operand, user));
  }
  const Value a = values[0];
  const Value b = values.back();
  if (TREE_CODE_CLASS(code) == tcc_comparison) return compare(code, a, b, user);
  switch (code) {
    case PAREN_EXPR:
    case NON_LVALUE_EXPR:
      return a;
    CASE_CONVERT:
      return convert(a, TREE_TYPE(operands[0]), type, algebra_.depth_of(a));
    case POINTER_PLUS_EXPR:
      return algebra_.add(a, in_rows(unwrapped(b, type), a, TREE_TYPE(type)));
    case POINTER_DIFF_EXPR:
      return distance(a, b, user);
    default:
      if (POINTER_TYPE_P(type)) return std::nullopt;
      if (code == COND_EXPR) return algebra_.make(Opcode::select, 0, values);
      return calculate(code, type, a, b);
  }
}

std::optional<Value> Values::calculate(tree_code code, tree type, Value a, Value b) {
  const Value zero = algebra_.constant(0);
  const Value one = algebra_.constant(1);
  if (is_truth(type)) {
    if (code == BIT_NOT_EXPR) return algebra_.negation(a);
    if (code == BIT_AND_EXPR) return algebra_.make(Opcode::select, 0, {a, b, zero});
    if (code == BIT_IOR_EXPR) return algebra_.make(Opcode::select, 0, {a, one, b});
  }
  const Value left = unwrapped(a, type);
  const Value right = unwrapped(b, type);
  const auto remainder = [&](Opcode quotient, Value dividend, std::int64_t divisor) {
    return algebra_.add(dividend, algebra_.make(quotient, divisor, {dividend}), -divisor);
  };
  switch (code) {
    case PLUS_EXPR:
      return wrapped(algebra_.add(left, right), type);
    case MINUS_EXPR:
      return wrapped(algebra_.subtract(left, right), type);
    case MULT_EXPR:
      return wrapped(algebra_.multiply(left, right), type);
    case NEGATE_EXPR:
      return wrapped(algebra_.subtract(zero, left), type);
    case BIT_NOT_EXPR:
      return wrapped(algebra_.subtract(algebra_.constant(-1), left), type);
    case ABS_EXPR:
      return wrapped(algebra_.make(Opcode::maximum, 0, {a, algebra_.subtract(zero, a)}), type);
    case MIN_EXPR:
    case MAX_EXPR:
      return algebra_.make(code == MIN_EXPR ? Opcode::minimum : Opcode::maximum, 0, {a, b});
    default:
      break;
  }

  const std::int64_t number = algebra_.constant_of(b).value_or(-1);
  if (number <= 0 || number == INT64_MAX) return std::nullopt;
  const Opcode truncate = TYPE_UNSIGNED(type) ? Opcode::floor_quotient : Opcode::quotient;
  switch (code) {
    case LSHIFT_EXPR:
      if (number > 62) return std::nullopt;
      // It drops the high bits of a signed value too.
      return algebra_.make(wrap_of(type), TYPE_PRECISION(type),
                           {algebra_.add(zero, left, std::int64_t{1} << number)});
    case RSHIFT_EXPR:
      if (number > 62) return std::nullopt;
      return algebra_.make(Opcode::floor_quotient, std::int64_t{1} << number, {a});
    case BIT_AND_EXPR:
      if (!pow2p_hwi(number + 1)) return std::nullopt;
      return remainder(Opcode::floor_quotient, left, number + 1);
    case EXACT_DIV_EXPR:  // of a size or of the distance of two pointers, which cannot have wrapped
      return algebra_.make(Opcode::floor_quotient, number, {left});
    case FLOOR_DIV_EXPR:
      return algebra_.make(Opcode::floor_quotient, number, {a});
    case TRUNC_DIV_EXPR:
      return algebra_.make(truncate, number, {a});
    case FLOOR_MOD_EXPR:
      return remainder(Opcode::floor_quotient, a, number);
    case TRUNC_MOD_EXPR:
      return remainder(truncate, a, number);
    default:
      return std::nullopt;
  }
}

/// GCC turns `8 <= i && i < 16` into `(unsigned) i - 8 <= 7`, which relies on wrapping.
std::optional<Value> Values::range_test(tree tested, tree limit, gimple* user) {
  tree type = TREE_TYPE(tested);
  if (!is_countable_type(type) || !TYPE_UNSIGNED(type) || TREE_CODE(limit) != INTEGER_CST) {
    return std::nullopt;
  }
  tree low = build_zero_cst(type);
  tree value = tested;
  if (gassign* sum = assignment_of(value); sum != nullptr &&
                                           gimple_assign_rhs_code(sum) == PLUS_EXPR &&
                                           TREE_CODE(gimple_assign_rhs2(sum)) == INTEGER_CST) {
    low = fold_build1(NEGATE_EXPR, type, gimple_assign_rhs2(sum));
    value = gimple_assign_rhs1(sum);
  }
  if (gassign* cast = assignment_of(value); cast != nullptr && gimple_assign_cast_p(cast)) {
    tree from = TREE_TYPE(gimple_assign_rhs1(cast));
    const bool keeps_bits = INTEGRAL_TYPE_P(from) && TYPE_PRECISION(from) == TYPE_PRECISION(type);
    if (keeps_bits) value = gimple_assign_rhs1(cast);
  }
  if (value == tested) return std::nullopt;
  tree high = fold_convert(TREE_TYPE(value), fold_build2(PLUS_EXPR, type, low, limit));
  low = fold_convert(TREE_TYPE(value), low);
  if (tree_int_cst_lt(high, low)) return std::nullopt;
  const auto at_most = [&](tree a, tree b) {
    return algebra_.make(Opcode::is_not_negative, 0, {algebra_.subtract(of(b, user), of(a, user))});
  };
  return algebra_.make(Opcode::select, 0,
                       {at_most(low, value), at_most(value, high), algebra_.constant(0)});
}

std::optional<Value> Values::distance(Value to, Value from, gimple* user) {
  const Value difference = algebra_.subtract(to, from);
  if (!algebra_.has_pointer(difference)) return difference;
  Value end = algebra_.base_of(to);
  Value start = algebra_.base_of(from);
  const auto is_parameter = [&](Value base) {
    return base != none && algebra_[base].op == Opcode::parameter;
  };
  if (!is_parameter(end) || !is_parameter(start)) return std::nullopt;

  // The parameter goes from the pointer that moves to the one that does not.
  const bool is_reversed = algebra_.depth_of(to) > algebra_.depth_of(from);
  if (is_reversed) std::swap(end, start);
  const std::optional<Value> bytes = parameters_.difference(end, start, user);
  if (!bytes) return std::nullopt;
  provenances_[*bytes] = {parameters_.source(*bytes), {end, start}};
  const Value correction = algebra_.subtract(*bytes, algebra_.subtract(end, start));
  return algebra_.add(difference, correction, is_reversed ? -1 : 1);
}

std::optional<Value> Values::compare(tree_code code, Value a, Value b, gimple* user) {
  const std::optional<Value> difference = distance(a, b, user);
  if (!difference) return std::nullopt;
  const Value at_least = algebra_.make(Opcode::is_not_negative, 0, {*difference});
  const Value at_most = algebra_.make(Opcode::is_not_negative, 0,
                                      {algebra_.subtract(algebra_.constant(0), *difference)});
  switch (code) {
    case GE_EXPR:
      return at_least;
    case LE_EXPR:
      return at_most;
    case LT_EXPR:
      return algebra_.negation(at_least);
    case GT_EXPR:
      return algebra_.negation(at_most);
    case EQ_EXPR:
      return algebra_.negation(*difference);
    case NE_EXPR:
      return algebra_.negation(algebra_.negation(*difference));
    default:
      return std::nullopt;
  }
}

/// A multiple of the size of a row, with that size as a parameter. Then a run-time test says
/// `sizeof(a[0])`, and holds when a macro gives the array another size.
Value Values::in_rows(Value bytes, Value address, tree row) {
  const std::int64_t size = TREE_CODE(row) == ARRAY_TYPE ? int_size_in_bytes(row) : 0;
  const Value base = algebra_.base_of(address);
  if (terms_ == nullptr || size <= 0 || algebra_.divisor_of(bytes) % size != 0 || base == none ||
      algebra_[base].op != Opcode::parameter) {
    return bytes;
  }
  const std::string source = terms_->row_size(parameters_.source(base), row);
  if (source.empty()) return bytes;
  return algebra_.multiply(algebra_.make(Opcode::quotient, size, {bytes}),
                           parameters_.add_row_size(base, size, source));
}

/// Counted from the first element.
Value Values::subscript(tree element, gimple* user, bool is_accessed) {
  const auto number = [&](tree value) { return unwrapped(of(value, user), ptr_type_node); };
  const Value low = number(array_ref_low_bound(element));
  const Value index = algebra_.subtract(number(TREE_OPERAND(element, 1)), low);
  tree high = array_ref_up_bound(element);
  // A whole variable needs no bounds, and the rest of the subscript tells more than they do.
  tree array = TREE_OPERAND(element, 0);
  const bool is_whole =
      !handled_component_p(array) || (terms_ != nullptr && terms_->is_variable(array));
  if (!is_accessed || !algebra_.has_data(index) || is_whole || high == NULL_TREE ||
      TREE_CODE(high) != INTEGER_CST || is_in_flexible_array(element)) {
    return index;
  }
  const Value limit = algebra_.subtract(number(high), low);
  if (algebra_.constant_of(limit).value_or(0) <= 0) return index;
  return algebra_.data(algebra_.depth_of(index), {limit});
}

Value Values::address_of(tree place, gimple* user, bool is_accessed) {
  const auto bytes = [&](tree size) { return unwrapped(of(size, user), ptr_type_node); };
  if (DECL_P(place) || TREE_CODE(place) == STRING_CST) {
    return parameters_.add({place}, build_fold_addr_expr(place), describe_place(place));
  }
  if (terms_ != nullptr && terms_->is_variable(place)) {
    const Value member = parameters_.add({TREE_OPERAND(place, 1)}, build_fold_addr_expr(place),
                                         describe_place(place));
    provenances_[member] = {build_fold_addr_expr(place),
                            {address_of(TREE_OPERAND(place, 0), user, false)}};
    return member;
  }
  if (TREE_CODE(place) == MEM_REF) {
    return algebra_.add(of(TREE_OPERAND(place, 0), user), bytes(TREE_OPERAND(place, 1)));
  }
  if (!handled_component_p(place)) return data(ptr_type_node, extent_.depth(gimple_bb(user)));

  const Value whole = address_of(TREE_OPERAND(place, 0), user, is_accessed);
  switch (TREE_CODE(place)) {
    case ARRAY_REF:
    case ARRAY_RANGE_REF: {
      const Value offset = algebra_.multiply(subscript(place, user, is_accessed),
                                             bytes(array_ref_element_size(place)));
      return algebra_.add(whole, in_rows(offset, whole, TREE_TYPE(place)));
    }
    case COMPONENT_REF: {
      const std::int64_t bits = tree_to_shwi(DECL_FIELD_BIT_OFFSET(TREE_OPERAND(place, 1)));
      const Value word = algebra_.add(whole, bytes(component_ref_field_offset(place)));
      return algebra_.add(word, algebra_.constant(bits / BITS_PER_UNIT));
    }
    case BIT_FIELD_REF:
      return algebra_.add(whole,
                          algebra_.constant(tree_to_shwi(TREE_OPERAND(place, 2)) / BITS_PER_UNIT));
    case IMAGPART_EXPR:
      return algebra_.add(whole, bytes(TYPE_SIZE_UNIT(TREE_TYPE(place))));
    default:
      return whole;
  }
}

}  // namespace tbda::plugin
