#include "gcc-plugin/analysis/values.h"

#include "gcc-plugin/analysis/library/library.h"
#include "gcc-plugin/frontend/source_text.h"

namespace tbda::plugin {
namespace {

// These bound the searches. Beyond them two values count as different.
constexpr int max_depth = 12;
constexpr int max_writes_between = 16;

bool is_memory(tree operand) {
  return REFERENCE_CLASS_P(operand) || (DECL_P(operand) && TREE_CODE(operand) != FIELD_DECL);
}

bool survives(tree place, gimple* earlier, gimple* later) {
  tree state = gimple_vuse(later);
  for (int writes = 0; state != gimple_vuse(earlier); ++writes) {
    if (state == NULL_TREE || writes == max_writes_between) return false;
    gimple* writer = SSA_NAME_DEF_STMT(state);
    if (!is_gimple_assign(writer) && !is_gimple_call(writer)) return false;
    if (!only_computes(writer) && stmt_may_clobber_ref_p(writer, place, false)) return false;
    state = gimple_vuse(writer);
  }
  return true;
}

bool same_computation(gimple* a, gimple* b, int depth) {
  if (gimple_code(a) != gimple_code(b) || !only_computes(a) || !only_computes(b)) return false;
  const bool is_alike = is_gimple_call(a) ? gimple_call_same_target_p(a, b)
                                          : gimple_assign_rhs_code(a) == gimple_assign_rhs_code(b);
  if (!is_alike || gimple_num_args(a) != gimple_num_args(b)) return false;
  for (unsigned i = 0; i < gimple_num_args(a); ++i) {
    if (!is_same_value({gimple_arg(a, i), a}, {gimple_arg(b, i), b}, depth + 1)) return false;
  }
  return true;
}

}  // namespace

Term origin_of(Term term) {
  while (TREE_CODE(term.operand) == SSA_NAME && is_gimple_assign(SSA_NAME_DEF_STMT(term.operand))) {
    gimple* definition = SSA_NAME_DEF_STMT(term.operand);
    tree from = gimple_assign_rhs1(definition);
    const bool widens = CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(definition)) &&
                        holds_values_of(TREE_TYPE(term.operand), TREE_TYPE(from));
    if (!gimple_assign_single_p(definition) && !widens) break;
    term = {from, definition};
  }
  return term;
}

bool is_same_value(Term a, Term b, int depth) {
  if (a.operand == b.operand && !is_memory(a.operand)) return true;
  if (depth > max_depth) return false;
  a = origin_of(a);
  b = origin_of(b);
  tree x = a.operand;
  tree y = b.operand;
  if (is_memory(x) && is_memory(y)) {
    return a.reader != nullptr && b.reader != nullptr && !TREE_THIS_VOLATILE(x) &&
           is_same_memory(x, y, depth) &&
           (survives(x, a.reader, b.reader) || survives(x, b.reader, a.reader));
  }
  if (TREE_CODE(x) != TREE_CODE(y)) return false;
  switch (TREE_CODE(x)) {
    case ADDR_EXPR:
      return is_same_memory(TREE_OPERAND(x, 0), TREE_OPERAND(y, 0), depth + 1);
    case INTEGER_CST:
      return tree_int_cst_equal(x, y) != 0;
    case SSA_NAME:
      return x == y || (types_compatible_p(TREE_TYPE(x), TREE_TYPE(y)) &&
                        same_computation(SSA_NAME_DEF_STMT(x), SSA_NAME_DEF_STMT(y), depth));
    default:
      return operand_equal_p(x, y, 0);
  }
}

std::int64_t divisor_of(tree offset, int depth) {
  constexpr int max_definitions = 8;
  if (TREE_CODE(offset) == INTEGER_CST)
    return cst_and_fits_in_hwi(offset) && int_cst_value(offset) != INT64_MIN
               ? std::abs(int_cst_value(offset))
               : 1;
  auto* definition =
      TREE_CODE(offset) == SSA_NAME ? dyn_cast<gassign*>(SSA_NAME_DEF_STMT(offset)) : nullptr;
  if (depth > max_definitions || !INTEGRAL_TYPE_P(TREE_TYPE(offset)) ||
      !computes_as_word(TREE_TYPE(offset)))
    return 1;
  const auto operand = [&](int at) {
    return divisor_of(
        definition != nullptr ? gimple_op(definition, at + 1) : TREE_OPERAND(offset, at),
        depth + 1);
  };
  std::int64_t product = 0;
  switch (definition != nullptr ? gimple_assign_rhs_code(definition) : TREE_CODE(offset)) {
    case PLUS_EXPR:
    case MINUS_EXPR:
      return std::gcd(operand(0), operand(1));
    case MULT_EXPR:
      return __builtin_mul_overflow(operand(0), operand(1), &product) ? 1 : product;
    case SSA_NAME:
      return definition != nullptr ? operand(0) : 1;
    case INTEGER_CST:
    case NEGATE_EXPR:
      return operand(0);
    CASE_CONVERT:
      return TYPE_PRECISION(TREE_TYPE(offset)) == 64 ? operand(0) : 1;
    default:
      return 1;
  }
}

bool only_computes(gimple* statement) {
  if (gimple_store_p(statement) || gimple_has_volatile_ops(statement)) return false;
  auto* call = dyn_cast<gcall*>(statement);
  if (call == nullptr) return is_gimple_assign(statement);
  if (gimple_call_lhs(call) == NULL_TREE) return false;
  if ((gimple_call_flags(call) & ECF_CONST) != 0) return true;
  // Mathematics is not `const` only because of errno.
  const std::optional<Effects> effects = known_effects(call);
  return effects && effects->references.empty() && effects->afterwards.empty() &&
         gimple_call_num_args(call) > 0 && !POINTER_TYPE_P(gimple_call_return_type(call));
}

bool may_trap(gimple* statement) {
  const auto is_real = [](tree operand) {
    return operand != NULL_TREE && FLOAT_TYPE_P(TREE_TYPE(operand));
  };
  if (traps_on_reals() && !gimple_assign_single_p(statement) &&
      std::ranges::any_of(std::span(gimple_ops(statement), gimple_num_ops(statement)), is_real))
    return true;
  // A `const` function may still divide by zero, or never return.
  if (auto* call = dyn_cast<gcall*>(statement)) return !known_effects(call);
  const Override only_raises_flags(flag_trapping_math, 0);
  return is_gimple_assign(statement) && gimple_could_trap_p_1(statement, true, false);
}

expanded_location written_at(gimple* statement) {
  location_t location = gimple_location(statement);
  for (tree scope = gimple_block(statement); scope != NULL_TREE && TREE_CODE(scope) == BLOCK;
       scope = BLOCK_SUPERCONTEXT(scope)) {
    if (inlined_function_outer_scope_p(scope)) location = BLOCK_SOURCE_LOCATION(scope);
  }
  return expand_location(location);
}

}  // namespace tbda::plugin
