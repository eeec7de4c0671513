#include "polyhedral/model/evaluator.h"

#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>

namespace tbda::polyhedral {

using format::Expression;
using format::Opcode;

// The pieces of a function multiply with each `min`, `max` and `select` in it.
constexpr unsigned max_pieces = 16;

std::pair<isl::val, isl::val> range_of_wrap(isl::ctx ctx, const Expression& wrap) {
  const isl::val count = isl::val(ctx, wrap.value).pow2();
  return {wrap.op == Opcode::wrap_signed ? count.div(-2) : isl::val::zero(ctx), count};
}

Evaluator::Evaluator(isl::ctx ctx, const Structure& structure, std::set<Index> wrapping,
                     bool is_blind)
    : structure_(structure),
      symbols_(ctx, structure.region()),
      wrapping_(std::move(wrapping)),
      is_blind_(is_blind),
      space_(universe(ctx, structure.max_depth())) {}

isl::pw_aff Evaluator::constant(std::int64_t value) const {
  return constant_on(space_, isl::val(space_.ctx(), value));
}

bool Evaluator::is_invariant(Index expression) {
  return structure_.depth_of_expression(expression) == 0 && value(expression);
}

std::optional<isl::pw_aff> Evaluator::value(Index expression) {
  if (const auto found = values_.find(expression); found != values_.end()) return found->second;
  values_[expression];  // an unwieldy product is its own only variable
  std::optional<isl::pw_aff> result = compute(expression);
  if (result && result->n_piece() > 1) result = result->coalesce();
  if (result && result->n_piece() > max_pieces) result.reset();
  return values_[expression] = result;
}

std::optional<isl::pw_aff> Evaluator::compute(Index index) {
  const Expression& expression = structure_.region().expressions[index];
  if (is_blind_ && expression.op != Opcode::sum) return std::nullopt;
  switch (expression.op) {
    case Opcode::data:
      return std::nullopt;
    case Opcode::parameter:
      if (structure_.region().parameters[expression.value].is_base) return std::nullopt;
      return space_.param_pw_aff_on_domain(symbols_.parameter(expression.value));
    case Opcode::iteration:
      if (expression.value >= structure_.max_depth()) return std::nullopt;
      return dimension_of(space_, expression.value);
    case Opcode::product:
      return value(polynomial(index));
    case Opcode::first_failure:
      return first_failure(expression);
    case Opcode::is_not_negative:
    case Opcode::is_zero: {
      const Truth decided = truth(index);
      if (!decided.is_exact) return std::nullopt;
      return decided.holds.indicator_function();
    }
    default:
      std::vector<isl::pw_aff> operands;
      for (const Index operand : expression.operands) {
        const std::optional<isl::pw_aff> known = value(operand);
        if (!known) return std::nullopt;
        operands.push_back(*known);
      }
      return combine(expression, operands, wrapping_.contains(index));
  }
}

std::optional<isl::pw_aff> Evaluator::combine(const Expression& expression,
                                              const std::vector<isl::pw_aff>& operands,
                                              bool wraps) {
  switch (expression.op) {
    case Opcode::floor_quotient:
      return operands[0].scale_down(expression.value).floor();
    case Opcode::quotient:
      return operands[0].tdiv_q(constant(expression.value));
    case Opcode::minimum:
      return operands[0].min(operands[1]);
    case Opcode::maximum:
      return operands[0].max(operands[1]);
    case Opcode::select:
      return operands[0].cond(operands[1], operands[2]);
    case Opcode::wrap_signed:
    case Opcode::wrap_unsigned: {
      if (!wraps) return operands[0];
      const bool is_constant = operands[0].isa_aff() && operands[0].as_aff().is_cst();
      if (!is_constant && !can_model_wrap(expression)) return std::nullopt;
      const auto [low, count] = range_of_wrap(space_.ctx(), expression);
      return operands[0].add_constant(low.neg()).mod(count).add_constant(low);
    }
    default:
      isl::pw_aff total = constant(expression.value);
      for (std::size_t i = 0; i < operands.size(); ++i) {
        total = total.add(operands[i].scale(expression.factors[i]));
      }
      return total;
  }
}

// A step that does not divide the range leads to other values after each wrap. isl takes many
// seconds to find the first of them that ends a loop.
bool Evaluator::can_model_wrap(const Expression& wrap) {
  const auto varies = [&](Index factor) { return structure_.depth_of_expression(factor) > 0; };
  const auto divides_range = [&](const auto& term) {
    return std::ranges::none_of(term.first, varies) ||
           (std::int64_t{1} << wrap.value) % term.second == 0;
  };
  return wrap.value <= max_modelled_wrap &&
         std::ranges::all_of(polynomial(wrap.operands[0]).terms(), divides_range);
}

std::optional<isl::pw_aff> Evaluator::first_failure(const Expression& expression) {
  const int depth = expression.value;
  const Truth stays = truth(expression.operands[0]);
  if (!stays.is_exact || depth >= structure_.max_depth()) return std::nullopt;
  const isl::set stops = stays.fails.intersect(dimension_of(space_, depth).ge_set(constant(0)));
  const isl::map stop_of_invocation =
      domain_prefix(dimension_of(space_, depth).as_map().intersect_domain(stops), depth);
  const isl::pw_aff first =
      extend_domain(stop_of_invocation.lexmin_pw_multi_aff().at(0), structure_.max_depth() - depth);
  // Where the loop does not end, nothing comes to use the value.
  return first.union_add(constant(0));
}

std::optional<isl::pw_aff> Evaluator::value(const Monomial& monomial) {
  if (monomial.size() < 2) return monomial.empty() ? constant(1) : value(monomial[0]);
  if (!std::ranges::all_of(monomial, [&](Index factor) { return is_invariant(factor); })) {
    return std::nullopt;
  }
  if (!product_names_.contains(monomial)) {
    Product product{symbols_.add(describe({monomial, 1})), {}};
    for (const Index factor : monomial) product.factors.push_back(value(factor).value());
    product_names_.emplace(monomial, product.parameter);
    products_.push_back(product);
  }
  return space_.param_pw_aff_on_domain(product_names_.at(monomial));
}

std::optional<isl::pw_aff> Evaluator::value(const Polynomial& polynomial) {
  isl::pw_aff total = constant(0);
  for (const auto& [monomial, coefficient] : polynomial.terms()) {
    const std::optional<isl::pw_aff> term = value(monomial);
    if (!term) return std::nullopt;
    total = total.add(term->scale(coefficient));
  }
  return total;
}

Polynomial Evaluator::polynomial(Index expression) {
  if (!polynomials_.contains(expression)) {
    try {
      polynomials_.emplace(expression, expand(expression));
    } catch (const Unwieldy&) {
      polynomials_.emplace(expression, Polynomial({expression}, 1));
    }
  }
  return polynomials_.at(expression);
}

Polynomial Evaluator::expand(Index index) {
  const Expression& expression = structure_.region().expressions[index];
  const std::vector<Index>& operands = expression.operands;
  if (expression.op == Opcode::product) {
    return polynomial(operands[0]).times(polynomial(operands[1]));
  }
  if (is_wrap(expression.op) && !wrapping_.contains(index)) return polynomial(operands[0]);
  if (expression.op != Opcode::sum) return {{index}, 1};
  Polynomial total({}, expression.value);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    total.add(polynomial(operands[i]), expression.factors[i]);
  }
  return total;
}

Truth Evaluator::truth(Index expression) {
  if (!truths_.contains(expression)) truths_.emplace(expression, decide(expression));
  return truths_.at(expression);
}

Truth Evaluator::decide(Index index) {
  const Expression& expression = structure_.region().expressions[index];
  if (expression.op == Opcode::is_zero) {
    const Truth opposite = truth(expression.operands[0]);
    return {opposite.fails, opposite.holds, opposite.is_exact};
  }
  const bool is_comparison = expression.op == Opcode::is_not_negative;
  const std::optional<isl::pw_aff> tested = value(is_comparison ? expression.operands[0] : index);
  const isl::pw_aff zero = constant(0);
  if (!tested) return {zero.ne_set(zero), zero.ne_set(zero), false};
  if (is_comparison) return {tested->ge_set(zero), tested->lt_set(zero), true};
  return {tested->ne_set(zero).coalesce(), tested->eq_set(zero).coalesce(), true};
}

std::string Evaluator::describe(const Polynomial& polynomial) {
  std::string text;
  for (const auto& [monomial, coefficient] : boost::adaptors::reverse(polynomial.terms())) {
    std::string term = coefficient != 1 || monomial.empty() ? std::to_string(coefficient) : "";
    for (const auto factor : boost::adaptors::reverse(monomial)) {
      const std::string name = symbols_.formula(value(factor).value());
      term += (term.empty() ? "" : "*") + (name.find(' ') == name.npos ? name : "(" + name + ")");
    }
    text += (text.empty() ? "" : " + ") + term;
  }
  return text;
}

}  // namespace tbda::polyhedral
