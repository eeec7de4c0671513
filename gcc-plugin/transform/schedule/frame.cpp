// Sums and products are computed in unsigned words, so nothing that is thrown away can overflow.
// The planner has seen to it that the rest fits.
#include "gcc-plugin/transform/schedule/frame.h"

// clang-format off
#include <alias.h>
// clang-format on

namespace tbda::plugin::schedule {
namespace {

constexpr unsigned least_alignment = 16 * BITS_PER_UNIT;  // of malloc

tree memory_at(tree pointer, std::int64_t offset, tree type, tree alias_type, unsigned alignment) {
  if (alignment != TYPE_ALIGN(type)) type = build_aligned_type(type, alignment);
  return fold_build2(MEM_REF, type, pointer, build_int_cst(alias_type, offset));
}

}  // namespace

tree captured_place(tree pointer, const Frame::Capture& capture) {
  return memory_at(pointer, capture.offset, TREE_TYPE(capture.outer),
                   build_pointer_type(char_type_node), BITS_PER_UNIT);
}

Frame::Frame(Frame& caller, Builder& builder, basic_block prologue, tree captured)
    : plan_(caller.plan_),
      builder_(builder),
      caller_(&caller),
      prologue_(prologue),
      captured_(captured) {}

tree Frame::capture(tree outer) {
  captures_.push_back({outer, captured_bytes_});
  captured_bytes_ += ROUND_UP(int_size_in_bytes(TREE_TYPE(outer)), UNITS_PER_WORD);
  tree own = make_ssa_name(TREE_TYPE(outer));
  Builder(prologue_).add(gimple_build_assign(own, captured_place(captured_, captures_.back())));
  return own;
}

void Frame::set(Index variable, tree value) {
  const auto [found, is_new] = variables_.try_emplace(variable);
  if (is_new) {
    found->second = create_tmp_reg(TYPE_MAIN_VARIANT(TREE_TYPE(value)));
    suppress_warning(found->second);
  } else if (known_variables_.contains(variable)) {
    forget_formulas();
  }
  builder_.add(gimple_build_assign(found->second, convert(value, TREE_TYPE(found->second))));
}

tree Frame::variable(Index number) {
  if (!variables_.contains(number)) variables_[number] = capture(caller_->variable(number));
  return variables_.at(number);
}

tree Frame::import(tree name) {
  // The vectoriser may read a variable ahead of the test that says whether it has been set.
  if (SSA_NAME_VAR(name) != NULL_TREE && is_a<gphi*>(SSA_NAME_DEF_STMT(name)))
    suppress_warning(SSA_NAME_VAR(name));
  if (caller_ == nullptr) return name;
  if (!imports_.contains(name)) imports_[name] = capture(name);
  return imports_.at(name);
}

tree Frame::compute(tree_code code, tree type, tree a, tree b, tree c) {
  tree result = make_ssa_name(type);
  builder_.add(gimple_build_assign(result, code, a, b, c));
  return result;
}

tree Frame::convert(tree value, tree type) {
  if (useless_type_conversion_p(type, TREE_TYPE(value))) return value;
  if (TREE_CODE(value) == INTEGER_CST) return fold_convert(type, value);
  return compute(NOP_EXPR, type, value);
}

void Frame::forget_formulas() {
  known_.clear();
  known_terms_.clear();
  known_variables_.clear();
}

tree Frame::formula(Index number) {
  if (std::exchange(block_of_known_, builder_.block()) != builder_.block()) forget_formulas();
  if (const auto found = known_.find(number); found != known_.end()) return found->second;
  tree value = evaluate(plan_.formulas[number]);
  return known_[number] = value;
}

tree Frame::truth(Index number) {
  tree value = formula(number);
  return TREE_CODE(TREE_TYPE(value)) == BOOLEAN_TYPE
             ? value
             : compute(NE_EXPR, boolean_type_node, value, build_zero_cst(TREE_TYPE(value)));
}

tree Frame::evaluate(const format::Expression& expression) {
  const auto operand = [&](int at) { return signed_formula(expression.operands[at]); };
  const auto bits = [&](int at) { return convert(formula(expression.operands[at]), sizetype); };
  switch (expression.op) {
    case Opcode::sum:
      return sum(expression);
    case Opcode::parameter:
      known_variables_.insert(expression.value);
      return variable(expression.value);
    case Opcode::product:
      return compute(MULT_EXPR, sizetype, bits(0), bits(1));
    case Opcode::floor_quotient:
      if (pow2p_hwi(expression.value))
        return compute(RSHIFT_EXPR, ssizetype, operand(0), size_int(exact_log2(expression.value)));
      return compute(FLOOR_DIV_EXPR, ssizetype, operand(0), ssize_int(expression.value));
    case Opcode::quotient:
      return compute(TRUNC_DIV_EXPR, ssizetype, operand(0), ssize_int(expression.value));
    case Opcode::minimum:
    case Opcode::maximum:
      return compute(expression.op == Opcode::minimum ? MIN_EXPR : MAX_EXPR, ssizetype, operand(0),
                     operand(1));
    case Opcode::wrap_signed:
    case Opcode::wrap_unsigned:
      return convert(bits(0), build_nonstandard_integer_type(
                                  expression.value, expression.op == Opcode::wrap_unsigned));
    case Opcode::is_not_negative:
      return compute(GE_EXPR, boolean_type_node, operand(0), ssize_int(0));
    case Opcode::is_zero:
      return compute(EQ_EXPR, boolean_type_node, operand(0), ssize_int(0));
    case Opcode::select: {
      tree test = truth(expression.operands[0]);
      tree if_true = formula(expression.operands[1]);
      tree if_false = formula(expression.operands[2]);
      if (integer_zerop(if_false) && TREE_CODE(TREE_TYPE(if_true)) == BOOLEAN_TYPE)
        return compute(BIT_AND_EXPR, boolean_type_node, test, if_true);
      if (integer_onep(if_true) && TREE_CODE(TREE_TYPE(if_false)) == BOOLEAN_TYPE)
        return compute(BIT_IOR_EXPR, boolean_type_node, test, if_false);
      return compute(COND_EXPR, ssizetype, test, operand(1), operand(2));
    }
    default:
      gcc_unreachable();
  }
}

Frame::Terms Frame::terms_of(const format::Expression& sum) {
  const std::pair key{sum.operands, sum.factors};
  if (const auto found = known_terms_.find(key); found != known_terms_.end()) return found->second;
  std::vector<tree> values;
  for (const Index operand : sum.operands) values.push_back(formula(operand));
  const auto is_pointer = [](tree value) { return POINTER_TYPE_P(TREE_TYPE(value)); };
  const bool has_base = std::ranges::count_if(values, is_pointer) == 1;
  Terms terms;
  for (std::size_t at = 0; at < values.size(); ++at) {
    const std::int64_t factor = sum.factors[at];
    if (has_base && is_pointer(values[at]) && factor == 1) {
      terms.base = values[at];
      continue;
    }
    tree term = convert(values[at], sizetype);
    if (factor != 1) term = compute(MULT_EXPR, sizetype, term, size_int(factor));
    terms.total = terms.total == NULL_TREE ? term : compute(PLUS_EXPR, sizetype, terms.total, term);
  }
  return known_terms_[key] = terms;
}

tree Frame::sum(const format::Expression& expression) {
  auto [base, total] = terms_of(expression);
  if (expression.value != 0 || expression.operands.empty()) {
    tree constant = size_int(expression.value);
    total = total == NULL_TREE ? constant : compute(PLUS_EXPR, sizetype, total, constant);
  }
  if (base == NULL_TREE) return convert(total, ssizetype);
  return total == NULL_TREE ? base : compute(POINTER_PLUS_EXPR, ptr_type_node, base, total);
}

/// The constant of an address cannot go into the operand: the rest may lie outside the object, and
/// GCC takes for granted that no pointer does.
tree Frame::reference(Index address, tree type, tree alias_type, unsigned alignment) {
  tree pointer = formula(address);
  if (TREE_CODE(pointer) != SSA_NAME) pointer = compute(NOP_EXPR, ptr_type_node, pointer);
  return memory_at(convert(pointer, ptr_type_node), 0, type, alias_type, alignment);
}

tree Frame::place(Index address, tree model) {
  tree type = TYPE_MAIN_VARIANT(TREE_TYPE(model));
  tree alias_type = reference_alias_ptr_type(model);
  if (variably_modified_type_p(alias_type, NULL_TREE))
    alias_type = build_pointer_type(char_type_node);
  return reference(address, type, alias_type,
                   std::min(get_object_alignment(model), TYPE_ALIGN(type)));
}

tree Frame::scalar_place(Index address, tree type) {
  type = TYPE_MAIN_VARIANT(type);
  return reference(address, type, build_pointer_type(type),
                   std::min(least_alignment, TYPE_ALIGN(type)));
}

}  // namespace tbda::plugin::schedule
