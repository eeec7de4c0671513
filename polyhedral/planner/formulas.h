// The integer formulas of a plan, made from the model's expressions and from isl's objects.
#pragma once

#include <map>
#include <set>
#include <span>

#include "polyhedral/model/evaluator.h"
#include "runtime/format/algebra.h"
#include "runtime/format/nest.h"

namespace tbda::polyhedral::planner {

using format::Opcode;
using format::Value;
using format::nest::Action;
using format::nest::LoopHint;
using format::nest::Request;
using format::nest::Step;
using format::nest::Steps;

/// The numbers of a statement's iteration, outermost first.
using Iteration = std::span<const Value>;

struct Interval {
  Value low;
  Value high;
};

class Formulas : public format::Algebra {
 public:
  /// What isl's objects come to is right only for the parameter values in `context`.
  Formulas(const Request& request, Evaluator& evaluator, const isl::set& context);

  const isl::set& context() const { return context_; }

  Index new_variable() { return variables_++; }
  Value variable(Index number) { return make(Opcode::parameter, number); }
  Value address_of_scalar(Index scalar) { return variable(region_.parameters.size() + scalar); }

  /// A new variable with this value, which is then computed once, by a step added to `steps`.
  Value kept(Value value, Steps& steps);

  /// A new parameter of isl's that stands for the value.
  isl::id name(Value value);
  isl::multi_id names(std::span<const Value> values);
  void bind(const isl::id& name, Value value) { named_[name.name()] = value; }

  Value of(Index expression, Iteration iteration = {});
  Value of(const Polynomial& polynomial, Iteration iteration = {});
  Value of(const isl::ast_expr& expression);

  // These depend on parameters alone. A function may be anything where it is not defined.
  Value of(const isl::pw_aff& function);
  Value of(const isl::set& condition, const isl::set& known);

  /// The least and the greatest value of a dimension.
  Interval range_of(const isl::set& set, int dimension);
  Value extent_of(const isl::set& set, int dimension);

  /// The points of a set without existentials whose coordinates, but for the last, are these.
  struct Line {
    Value exists;  // as far as the constraints without the last coordinate tell
    Interval range;
  };
  Line line_through(const isl::basic_set& set, std::span<const Value> outer,
                    Interval within = {none, none});

  Value at_most(Value a, Value b) { return make(Opcode::is_not_negative, 0, {subtract(b, a)}); }
  Value less(Value a, Value b) { return negation(at_most(b, a)); }
  Value equal(Value a, Value b) { return negation(subtract(a, b)); }
  Value choice(Value test, Value a, Value b) { return make(Opcode::select, 0, {test, a, b}); }
  Value both(Value a, Value b) { return constant_of(b) == 1 ? a : choice(a, b, constant(0)); }
  Value either(Value a, Value b) { return choice(a, constant(1), b); }
  Value minimum(Value a, Value b) { return make(Opcode::minimum, 0, {a, b}); }
  Value maximum(Value a, Value b) { return make(Opcode::maximum, 0, {a, b}); }
  Value scaled(Value a, std::int64_t factor) { return add(constant(0), a, factor); }
  Value plus(Value a, std::int64_t amount) { return add(a, constant(amount)); }
  Value quotient(Value a, std::int64_t divisor) {
    return make(Opcode::floor_quotient, divisor, {a});
  }
  /// The least one that is greater than `a`.
  Value next_multiple(Value a, std::int64_t factor) {
    return scaled(plus(quotient(a, factor), 1), factor);
  }

  /// A product that is multiplied out, so that the addresses of neighbours differ by a constant.
  Value distributed(Value factor, Value sum);

 private:
  Value operate(isl_ast_expr_op_type type, const std::vector<Value>& operands);
  Value named(const std::string& name);
  Value last_iteration(Index expression, Iteration iteration);

  const format::Region& region_;
  Evaluator& evaluator_;
  isl::set context_;
  Index variables_;
  std::map<std::string, Value> named_;
};

/// Throws `Refusal` unless it is an integer of 64 bits.
std::int64_t integer_of(const isl::val& number);

bool rests_on(const format::Region& region, Index expression, const std::set<Index>& parameters);

}  // namespace tbda::polyhedral::planner
