#include "gcc-plugin/instrument/ranges/linear_form.h"

namespace tbda::plugin {
namespace {

// These bound the time. Beyond them, a value is an atom of its own.
constexpr int max_definitions = 24;
constexpr std::size_t max_compared_atoms = 32;

LinearForm multiple(const LinearForm& form, std::uint64_t factor) {
  LinearForm result;
  result.add(form, factor);
  return result;
}

}  // namespace

void LinearForm::add(const LinearForm& other, std::uint64_t factor) {
  constant += factor * other.constant;
  for (const auto& [atom, own] : other.factors) {
    if ((factors[atom] += factor * own) == 0) factors.erase(atom);
  }
}

LinearForm Linearizer::atom(tree value) {
  // `is_same_value` looks through a conversion to a wider type, which keeps the word.
  const auto is_same = [&](tree other) {
    if (DECL_P(value) || DECL_P(other)) return value == other;
    return types_compatible_p(TREE_TYPE(value), TREE_TYPE(other)) &&
           is_same_value({value}, {other});
  };
  const auto first = atoms_.end() - std::min(atoms_.size(), max_compared_atoms);
  auto found = std::find_if(first, atoms_.end(), is_same);
  if (found == atoms_.end()) found = atoms_.insert(found, value);
  *found = value;
  return {{{static_cast<Index>(found - atoms_.begin()), 1}}};
}

LinearForm Linearizer::of_address(tree place, int depth) {
  const InnerReference inner = inner_reference(place);
  LinearForm form;
  if (TREE_CODE(inner.base) == MEM_REF) {
    form = of(TREE_OPERAND(inner.base, 0), depth);
    form.constant += mem_ref_offset(inner.base).force_shwi().coeffs[0];
  } else {
    form = atom(DECL_P(inner.base) ? inner.base : build_fold_addr_expr(inner.base));
  }
  if (inner.offset != NULL_TREE) form.add(of(inner.offset, depth), 1);
  form.constant += inner.first_byte;
  return form;
}

std::optional<LinearForm> Linearizer::of_operation(tree_code code, tree type, tree a, tree b,
                                                   int depth) {
  if (code == ADDR_EXPR) return of_address(a, depth);
  if (code == SSA_NAME || code == INTEGER_CST) return of(a, depth);
  if (CONVERT_EXPR_CODE_P(code)) {
    const bool is_kept = is_countable_type(TREE_TYPE(a)) && keeps_word(TREE_TYPE(a), type);
    return is_kept ? std::optional(of(a, depth)) : std::nullopt;
  }
  if (!computes_as_word(type)) return std::nullopt;
  if (code == NEGATE_EXPR) return multiple(of(a, depth), -1);
  if (code == MULT_EXPR && TREE_CODE(b) == INTEGER_CST)
    return multiple(of(a, depth), of(b).constant);
  if (code != PLUS_EXPR && code != POINTER_PLUS_EXPR && code != MINUS_EXPR) return std::nullopt;
  LinearForm sum = of(a, depth);
  sum.add(of(b, depth), code == MINUS_EXPR ? -1 : 1);
  return sum;
}

LinearForm Linearizer::of(tree value, int depth) {
  tree type = TREE_TYPE(value);
  if (TREE_CODE(value) == INTEGER_CST)
    return {.constant = static_cast<std::uint64_t>(wi::to_widest(value).to_shwi())};
  if (const auto known = forms_.find(value); known != forms_.end()) return known->second;

  std::optional<LinearForm> form;
  if (TREE_CODE(value) != SSA_NAME) {
    const int operands = EXPR_P(value) ? TREE_OPERAND_LENGTH(value) : 0;
    if (operands > 0) {
      form = of_operation(TREE_CODE(value), type, TREE_OPERAND(value, 0),
                          operands > 1 ? TREE_OPERAND(value, 1) : NULL_TREE, depth);
    }
  } else if (auto* step = dyn_cast<gassign*>(SSA_NAME_DEF_STMT(value));
             step != nullptr && depth < max_definitions) {
    const tree_code code = gimple_assign_rhs_code(step);
    tree first = gimple_assign_rhs1(step);
    form = of_operation(code, type, code == ADDR_EXPR ? TREE_OPERAND(first, 0) : first,
                        gimple_num_ops(step) > 2 ? gimple_assign_rhs2(step) : NULL_TREE, depth + 1);
  }
  return forms_[value] = form ? *form : atom(value);
}

}  // namespace tbda::plugin
