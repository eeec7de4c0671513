#include "runtime/format/algebra.h"

#include <algorithm>
#include <numeric>

namespace tbda::format {
namespace {

/// False if that overflows. The least integer counts as overflow, so that all can be negated.
bool accumulate(std::int64_t& total, std::int64_t value, std::int64_t factor) {
  return !__builtin_mul_overflow(value, factor, &value) &&
         !__builtin_add_overflow(total, value, &total) && total != INT64_MIN;
}

std::int64_t sign_extended(std::int64_t number, std::int64_t bits) {
  return number << (64 - bits) >> (64 - bits);
}

bool is_wrap(Opcode op) { return op == Opcode::wrap_signed || op == Opcode::wrap_unsigned; }

std::optional<std::int64_t> fold_constant(Opcode op, std::int64_t value, std::int64_t operand) {
  switch (op) {
    case Opcode::floor_quotient:
      return operand / value - (operand % value < 0 ? 1 : 0);
    case Opcode::quotient:
      return operand / value;
    case Opcode::wrap_signed:
      return sign_extended(operand, value);
    case Opcode::wrap_unsigned:
      if (value == 64 && operand < 0) return std::nullopt;
      return static_cast<std::uint64_t>(operand) << (64 - value) >> (64 - value);
    case Opcode::is_not_negative:
      return operand >= 0;
    case Opcode::is_zero:
      return operand == 0;
    default:
      return std::nullopt;
  }
}

}  // namespace

Value Algebra::append(Expression expression) {
  Node node;
  for (const Value operand : expression.operands) {
    node.loops |= nodes_[operand].loops;
    node.data_depth = std::max(node.data_depth, nodes_[operand].data_depth);
    node.has_pointer |= nodes_[operand].has_pointer;
  }
  if (expression.op == Opcode::iteration) node.loops = 1U << expression.value;
  if (expression.op == Opcode::first_failure) node.loops &= (1U << expression.value) - 1;
  if (expression.op == Opcode::data) {
    node.loops = (1U << expression.value) - 1;
    node.data_depth = expression.value;
  }
  node.expression = std::move(expression);
  nodes_.push_back(std::move(node));
  return nodes_.size() - 1;
}

Value Algebra::intern(Expression expression) {
  const auto [entry, is_new] = interned_.try_emplace(Key(expression.stored()));
  if (is_new) entry->second = append(std::move(expression));
  return entry->second;
}

Value Algebra::data(int depth, std::vector<Value> limit) {
  return append({Opcode::data, depth, std::move(limit)});
}

Value Algebra::as_condition(Value truth, int depth) {
  const bool is_bound =
      nodes_[truth].data_depth <= depth && depth_of(truth) > depth && !has_pointer(truth);
  return !has_data(truth) || is_bound ? truth : data(depth_of(truth));
}

Value Algebra::as_pointer(Value atom) {
  nodes_[atom].has_pointer = true;
  return atom;
}

Sum Algebra::sum_of(Value value) const {
  const Expression& expression = (*this)[value];
  if (expression.op != Opcode::sum) return {0, {{value, 1}}};
  Sum sum{expression.value, {}};
  for (std::size_t i = 0; i < expression.operands.size(); ++i) {
    sum.factors[expression.operands[i]] = expression.factors[i];
  }
  return sum;
}

Value Algebra::value_of(const Sum& sum) {
  Expression expression{Opcode::sum, sum.constant};
  for (const auto& [atom, factor] : sum.factors) {
    if (factor == 0) continue;
    expression.operands.push_back(atom);
    expression.factors.push_back(factor);
  }
  const bool is_atom = sum.constant == 0 && expression.factors == std::vector<std::int64_t>{1};
  return is_atom ? expression.operands[0] : intern(std::move(expression));
}

std::optional<std::int64_t> Algebra::constant_of(Value value) const {
  const Expression& expression = (*this)[value];
  if (expression.op != Opcode::sum || !expression.operands.empty()) return std::nullopt;
  return expression.value;
}

std::int64_t Algebra::divisor_of(Value value) const {
  const Sum sum = sum_of(value);
  if (sum.constant == INT64_MIN) return 1;
  std::int64_t divisor = std::abs(sum.constant);
  for (const auto& [atom, factor] : sum.factors) divisor = std::gcd(divisor, factor);
  return divisor;
}

Value Algebra::base_of(Value value) const {
  Value base = none;
  for (const auto& [atom, factor] : sum_of(value).factors) {
    if (!has_pointer(atom)) continue;
    if (base != none || factor != 1 || !(*this)[atom].operands.empty()) return none;
    base = atom;
  }
  return base;
}

Value Algebra::add(Value a, Value b, std::int64_t factor_of_b) {
  Sum sum = sum_of(a);
  const Sum other = sum_of(b);
  bool fits = accumulate(sum.constant, other.constant, factor_of_b);
  for (const auto& [atom, factor] : other.factors) {
    fits = fits && accumulate(sum.factors[atom], factor, factor_of_b);
  }
  return fits ? value_of(sum) : data(std::max(depth_of(a), depth_of(b)));
}

Value Algebra::multiply(Value a, Value b) {
  if (const auto factor = constant_of(a)) return add(constant(0), b, *factor);
  if (const auto factor = constant_of(b)) return add(constant(0), a, *factor);

  // Constant factors go outside, where they show the alignment.
  Value scale = constant(1);
  for (Value* operand : {&a, &b}) {
    const std::int64_t divisor = divisor_of(*operand);
    *operand = make(Opcode::quotient, divisor, {*operand});
    scale = add(constant(0), scale, divisor);
  }
  const Value product = intern({Opcode::product, 0, {std::min(a, b), std::max(a, b)}});
  return constant_of(scale) ? multiply(scale, product) : data(depth_of(product));
}

Value Algebra::negation(Value truth) { return make(Opcode::is_zero, 0, {truth}); }

Value Algebra::make(Opcode op, std::int64_t value, std::vector<Value> operands) {
  if (const std::optional<Value> simpler = simplify(op, value, operands)) return *simpler;
  return intern({op, value, std::move(operands)});
}

std::optional<Value> Algebra::simplify(Opcode op, std::int64_t value,
                                       const std::vector<Value>& operands) {
  if (operands.empty()) return std::nullopt;
  const Value a = operands[0];
  if (const auto known = constant_of(a)) {
    if (const auto folded = fold_constant(op, value, *known)) return constant(*folded);
    if (op == Opcode::select) return operands[*known != 0 ? 1 : 2];
  }
  switch (op) {
    case Opcode::product:
      return multiply(a, operands[1]);
    case Opcode::floor_quotient:
    case Opcode::quotient: {
      if (divisor_of(a) % value != 0) return std::nullopt;
      Sum sum = sum_of(a);
      sum.constant /= value;
      for (auto& [atom, factor] : sum.factors) factor /= value;
      return value_of(sum);
    }
    case Opcode::minimum:
    case Opcode::maximum: {
      const auto difference = constant_of(subtract(a, operands[1]));
      if (!difference) return std::nullopt;
      return operands[(*difference < 0) == (op == Opcode::minimum) ? 0 : 1];
    }
    case Opcode::is_zero: {
      if ((*this)[a].op != Opcode::is_not_negative) return std::nullopt;
      const Value tested = (*this)[a].operands[0];
      return make(Opcode::is_not_negative, 0, {subtract(constant(-1), tested)});
    }
    default:
      return std::nullopt;
  }
}

Value Algebra::unwrapped(Value value, unsigned bits) {
  const Sum sum = sum_of(value);
  Value result = constant(sign_extended(sum.constant, bits));
  for (const auto& [atom, factor] : sum.factors) {
    const bool is_needless = is_wrap((*this)[atom].op) && (*this)[atom].value >= bits;
    const Value summand = is_needless ? (*this)[atom].operands[0] : atom;
    result = add(result, summand, factor);
  }
  return result;
}

Value Algebra::after_loop(Value value, int depth, Value last) {
  std::map<Value, Value> done{{make(Opcode::iteration, depth), last}};
  return substitute(value, depth, done);
}

Value Algebra::substitute(Value value, int depth, std::map<Value, Value>& done) {
  if (depth_of(value) <= depth) return value;
  if (const auto found = done.find(value); found != done.end()) return found->second;
  Expression expression = (*this)[value];
  if (expression.op == Opcode::data) {
    return done[value] = has_pointer(value) ? as_pointer(data(depth)) : data(depth);
  }
  // Here the inner loop's own iteration is still to be told from those around it.
  if (expression.op == Opcode::first_failure) return done[value] = data(depth);

  for (Value& operand : expression.operands) operand = substitute(operand, depth, done);
  return done[value] = remake(expression, expression.operands);
}

Value Algebra::remake(const Expression& shape, const std::vector<Value>& operands) {
  if (shape.op != Opcode::sum) return make(shape.op, shape.value, operands);
  Value sum = constant(shape.value);
  for (std::size_t i = 0; i < operands.size(); ++i) sum = add(sum, operands[i], shape.factors[i]);
  return sum;
}

}  // namespace tbda::format
