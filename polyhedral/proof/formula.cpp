#include "polyhedral/proof/formula.h"

#include <algorithm>
#include <cmath>

namespace tbda::polyhedral {
namespace {

using Op = Formula::Op;

Formula as_sum(const Formula& formula) {
  return formula.op == Op::sum ? formula : Formula{Op::sum, 0, {formula}, {1}};
}

Formula join(Op op, const Formula& a, const Formula& b) {
  Formula joined{op};
  for (const Formula* side : {&a, &b}) {
    // False decides a conjunction, and true a disjunction.
    if (side->op != op && (side->is_true() || side->is_false())) return *side;
    for (const Formula& part : side->op == op ? side->operands : std::vector{*side}) {
      if (std::ranges::count(joined.operands, part) == 0) joined.operands.push_back(part);
    }
  }
  return joined.operands.size() == 1 ? joined.operands.front() : joined;
}

}  // namespace

Formula add(const Formula& a, const Formula& b, Integer factor_of_b) {
  Formula sum = as_sum(a);
  const Formula other = as_sum(b);
  sum.value += other.value * factor_of_b;
  for (std::size_t i = 0; i < other.operands.size(); ++i) {
    const std::size_t at =
        std::ranges::find(sum.operands, other.operands[i]) - sum.operands.begin();
    if (at == sum.operands.size()) {
      sum.operands.push_back(other.operands[i]);
      sum.factors.push_back(0);
    }
    if ((sum.factors[at] += other.factors[i] * factor_of_b) == 0) {
      sum.operands.erase(sum.operands.begin() + at);
      sum.factors.erase(sum.factors.begin() + at);
    }
  }
  return sum.value == 0 && sum.factors == std::vector<Integer>{1} ? sum.operands.front() : sum;
}

Formula multiply(const Formula& a, const Formula& b) {
  if (a.is_constant()) return add(number(0), b, a.value);
  if (b.is_constant()) return add(number(0), a, b.value);
  return {Op::product, 0, {a, b}};
}

Formula compare(Op op, const Formula& number) {
  if (!number.is_constant()) {
    Formula sum = as_sum(number);
    if (sum.value == 0 && sum.factors.size() == 1) sum.factors[0] = sum.factors[0] < 0 ? -1 : 1;
    return {op, 0, {sum}};
  }
  return truth(op == Op::is_not_negative ? number.value >= 0
                                         : (number.value == 0) == (op == Op::is_zero));
}

Formula both(const Formula& a, const Formula& b) { return join(Op::all, a, b); }

Formula either(const Formula& a, const Formula& b) { return join(Op::any, a, b); }

long double magnitude_of(const Formula& formula) {
  if (formula.op == Op::source) return std::ldexp(1.0L, formula.bits);
  long double total =
      formula.op == Op::product ? 1 : std::fabs(static_cast<long double>(formula.value));
  for (std::size_t i = 0; i < formula.operands.size(); ++i) {
    const long double operand = magnitude_of(formula.operands[i]);
    if (formula.op == Op::sum) {
      total += std::fabs(static_cast<long double>(formula.factors[i])) * operand;
    } else if (formula.op == Op::product) {
      total *= operand;
    } else {
      total = formula.op == Op::floor_quotient ? total + operand : std::max(total, operand);
    }
  }
  return total;
}

}  // namespace tbda::polyhedral
