#include "polyhedral/planner/formulas.h"

#include <algorithm>
#include <numeric>

#include "polyhedral/planner/refusal.h"

namespace tbda::polyhedral::planner {

std::int64_t integer_of(const isl::val& number) {
  if (!number.is_int() || number.abs().gt(INT64_MAX)) throw Refusal{"its numbers are too large"};
  return number.num_si();
}

bool rests_on(const format::Region& region, Index expression, const std::set<Index>& parameters) {
  const format::Expression& own = region.expressions[expression];
  return (own.op == Opcode::parameter && parameters.contains(own.value)) ||
         std::ranges::any_of(own.operands,
                             [&](Index operand) { return rests_on(region, operand, parameters); });
}

Formulas::Formulas(const Request& request, Evaluator& evaluator, const isl::set& context)
    : region_(request.region),
      evaluator_(evaluator),
      context_(context),
      variables_(region_.parameters.size() + request.scalars.size()) {
  for (Index parameter = 0; parameter < region_.parameters.size(); ++parameter) {
    if (!region_.parameters[parameter].is_base)
      bind(evaluator.symbols().parameter(parameter), variable(parameter));
  }
}

Value Formulas::kept(Value value, Steps& steps) {
  steps.push_back({Action::set, new_variable(), {value}});
  return variable(steps.back().target);
}

isl::id Formulas::name(Value value) {
  // No name of the model has a dot.
  isl::id made = identifier(context_.ctx(), "v." + std::to_string(named_.size()));
  bind(made, value);
  return made;
}

isl::multi_id Formulas::names(std::span<const Value> values) {
  isl::id_list list(context_.ctx(), static_cast<int>(values.size()));
  for (const Value value : values) list = list.add(name(value));
  return isl::multi_id(universe(context_.ctx(), list.size()).space(), list);
}

Value Formulas::named(const std::string& name) {
  if (const auto found = named_.find(name); found != named_.end()) return found->second;
  const auto product = std::ranges::find(evaluator_.products(), name,
                                         [](const Product& one) { return one.parameter.name(); });
  if (product == evaluator_.products().end()) throw Refusal{"a bound is not known ahead of it"};
  Value value = constant(1);
  for (const isl::pw_aff& factor : product->factors)
    value = multiply(value, of(on_domain(factor, context_)));
  return named_[name] = value;
}

Value Formulas::of(Index expression, Iteration iteration) {
  const format::Expression& shape = region_.expressions[expression];
  if (shape.op == Opcode::iteration) return iteration[shape.value];
  if (shape.op == Opcode::first_failure) return last_iteration(expression, iteration);
  std::vector<Value> operands;
  operands.reserve(shape.operands.size());
  for (const Index operand : shape.operands) operands.push_back(of(operand, iteration));
  return remake(shape, operands);
}

Value Formulas::last_iteration(Index expression, Iteration iteration) {
  const std::optional<isl::pw_aff> last = evaluator_.value(expression);
  if (!last) throw Refusal{"the end of one of its loops is not affine"};
  std::vector<Value> all(iteration.begin(), iteration.end());
  all.resize(evaluator_.space().tuple_dim(), constant(0));
  return of(last->bind_domain(names(all)));
}

Value Formulas::distributed(Value factor, Value sum) {
  const format::Sum summands = sum_of(sum);
  Value total = scaled(factor, summands.constant);
  for (const auto& [atom, times] : summands.factors)
    total = add(total, multiply(factor, atom), times);
  return total;
}

Value Formulas::of(const Polynomial& polynomial, Iteration iteration) {
  Value total = constant(0);
  for (const auto& [monomial, coefficient] : polynomial.terms()) {
    Monomial factors = monomial;
    std::stable_partition(factors.begin(), factors.end(),
                          [&](Index one) { return evaluator_.is_invariant(one); });
    Value product = constant(1);
    for (const Index factor : factors) product = distributed(product, of(factor, iteration));
    total = add(total, product, coefficient);
  }
  return total;
}

Value Formulas::of(const isl::ast_expr& expression) {
  if (expression.isa<isl::ast_expr_int>())
    return constant(integer_of(expression.as<isl::ast_expr_int>().val()));
  if (expression.isa<isl::ast_expr_id>())
    return named(expression.as<isl::ast_expr_id>().id().name());
  const auto operation = expression.as<isl::ast_expr_op>();
  std::vector<Value> operands(operation.n_arg());
  for (std::size_t i = 0; i < operands.size(); ++i) operands[i] = of(operation.arg(i));
  return operate(isl_ast_expr_op_get_type(operation.get()), operands);
}

Value Formulas::operate(isl_ast_expr_op_type type, const std::vector<Value>& operands) {
  const Value a = operands.front();
  const Value b = operands.back();
  const auto fold = [&](Value (Formulas::*combine)(Value, Value)) {
    return std::accumulate(operands.begin() + 1, operands.end(), a, std::bind_front(combine, this));
  };
  // isl divides only by positive constants, and compares a signed remainder only with 0.
  const auto divided = [&] { return quotient(a, constant_of(b).value()); };
  switch (type) {
    case isl_ast_expr_op_and:
    case isl_ast_expr_op_and_then:
      return fold(&Formulas::both);
    case isl_ast_expr_op_or:
    case isl_ast_expr_op_or_else:
      return fold(&Formulas::either);
    case isl_ast_expr_op_max:
      return fold(&Formulas::maximum);
    case isl_ast_expr_op_min:
      return fold(&Formulas::minimum);
    case isl_ast_expr_op_minus:
      return scaled(a, -1);
    case isl_ast_expr_op_add:
      return add(a, b);
    case isl_ast_expr_op_sub:
      return subtract(a, b);
    case isl_ast_expr_op_mul:
      return multiply(a, b);
    case isl_ast_expr_op_div:
    case isl_ast_expr_op_fdiv_q:
    case isl_ast_expr_op_pdiv_q:
      return divided();
    case isl_ast_expr_op_pdiv_r:
    case isl_ast_expr_op_zdiv_r:
      return subtract(a, multiply(divided(), b));
    case isl_ast_expr_op_cond:
    case isl_ast_expr_op_select:
      return choice(a, operands[1], b);
    case isl_ast_expr_op_eq:
      return equal(a, b);
    case isl_ast_expr_op_le:
      return at_most(a, b);
    case isl_ast_expr_op_lt:
      return less(a, b);
    case isl_ast_expr_op_ge:
      return at_most(b, a);
    case isl_ast_expr_op_gt:
      return less(b, a);
    default:
      throw Refusal{"isl has written an unknown operator"};
  }
}

Value Formulas::of(const isl::pw_aff& function) {
  const isl::pw_aff possible = function.intersect_params(context_).coalesce();
  if (possible.n_piece() == 0) return constant(0);
  const isl::set known = context_.intersect(possible.domain().space().universe_set());
  return of(isl::ast_build::from_context(known).expr_from(possible));
}

Value Formulas::of(const isl::set& condition, const isl::set& known) {
  const isl::set news = condition.intersect(known).coalesce().gist(known).coalesce();
  const auto build = isl::ast_build::from_context(news.space().universe_set());
  return of(isl::manage(isl_ast_build_expr_from_set(build.get(), news.copy())));
}

Interval Formulas::range_of(const isl::set& set, int dimension) {
  const isl::set values =
      set.intersect_params(context_).apply(dimension_of(set, dimension).as_map()).coalesce();
  return {of(isl::manage(isl_set_dim_min(values.copy(), 0))),
          of(isl::manage(isl_set_dim_max(values.copy(), 0)))};
}

Formulas::Line Formulas::line_through(const isl::basic_set& set, std::span<const Value> outer,
                                      Interval within) {
  if (isl_basic_set_dim(set.get(), isl_dim_div) > 0)
    throw Refusal{"isl finds no bounds for one of its loops"};
  std::vector<Value> terms(outer.begin(), outer.end());
  terms.push_back(constant(0));
  for (int at = 0; at < isl_basic_set_dim(set.get(), isl_dim_param); ++at) {
    const bool is_used =
        isl_basic_set_involves_dims(set.get(), isl_dim_param, at, 1) == isl_bool_true;
    terms.push_back(is_used ? named(isl_basic_set_get_dim_name(set.get(), isl_dim_param, at))
                            : constant(0));
  }
  terms.push_back(constant(1));

  Line line{constant(1), within};
  const auto add_constraint = [&](const std::vector<isl::val>& row, std::int64_t sign) {
    Value rest = constant(0);
    for (std::size_t at = 0; at < row.size(); ++at)
      rest = add(rest, terms[at], sign * integer_of(row[at]));
    const std::int64_t factor = sign * integer_of(row[outer.size()]);
    if (factor == 0) {
      line.exists = both(at_most(constant(0), rest), line.exists);
      return;
    }
    const Value bound = scaled(quotient(rest, std::abs(factor)), factor > 0 ? -1 : 1);
    Value& end = factor > 0 ? line.range.low : line.range.high;
    end = end == none ? bound : factor > 0 ? maximum(end, bound) : minimum(end, bound);
  };
  const Constraints constraints = constraints_of(set);
  for (const auto& row : constraints.inequalities) add_constraint(row, 1);
  for (const auto& row : constraints.equalities) {
    add_constraint(row, 1);
    add_constraint(row, -1);
  }
  if (line.range.low == none || line.range.high == none)
    throw Refusal{"isl finds no bounds for one of its loops"};
  return line;
}

Value Formulas::extent_of(const isl::set& set, int dimension) {
  const auto [low, high] = range_of(set, dimension);
  return plus(subtract(high, low), 1);
}

}  // namespace tbda::polyhedral::planner
