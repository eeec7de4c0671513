// The generated code adds and multiplies modulo 2 to the 64, which is right for an address and for
// any value that a statement computes with. But what it compares, divides or counts up to must be
// the true number. So we bound the magnitude of each such formula, given a bound on the parameters:
// `8*n*m*k` allows them 19 bits, and `8*n*m` 29.
#include "polyhedral/planner/magnitudes.h"

#include <algorithm>
#include <cmath>

#include "polyhedral/planner/guard.h"
#include "polyhedral/planner/refusal.h"

namespace tbda::polyhedral::planner {
namespace {

constexpr int narrowest_parameter = 10;  // bits
constexpr double largest_formula = 0x1p62;
constexpr double largest_address = 0x1p57;

class Magnitudes {
 public:
  Magnitudes(const Request& request, const Formulas& formulas, int bits)
      : request_(request), formulas_(formulas), limit_(std::exp2(bits)) {}

  bool fit(const Steps& steps) {
    // A loop may set a variable behind its use, though never from itself.
    visit(steps);
    visit(steps);
    return fits_;
  }

 private:
  void visit(const Steps& steps) {
    for (const Step& step : steps) {
      known_.clear();
      note(step);
      visit(step.body);
      visit(step.otherwise);
    }
  }

  void note(const Step& step) {
    const auto raise = [&](double magnitude) {
      variables_[step.target] = std::max(variables_[step.target], magnitude);
    };
    switch (step.action) {
      case Action::fetch: {
        const format::Parameter& parameter = request_.region.parameters[step.target];
        return raise(parameter.is_base ? largest_address
                                       : std::min(limit_, std::exp2(parameter.bits)));
      }
      case Action::allocate:
        return raise(largest_address);
      case Action::set:
        return raise(step.formulas.empty() ? limit_ : of(step.formulas[0]));
      case Action::loop:
        return raise(std::max(of(step.formulas[0]), of(step.formulas[1])) + step.number);
      case Action::share:
        raise(of(step.formulas[0]));
        variables_[step.number] = variables_[step.target];
        return;
      case Action::require:
      case Action::branch:
        of(step.formulas[0]);
        return;
      default:
        // The numbers of an iteration are as small as the loops' bounds, so what a statement
        // compares or divides is what the original did.
        return;
    }
  }

  double of(Value value) {
    if (const auto found = known_.find(value); found != known_.end()) return found->second;
    const format::Expression& expression = formulas_[value];
    std::vector<double> operands;
    operands.reserve(expression.operands.size());
    for (const Value operand : expression.operands) operands.push_back(of(operand));
    const double magnitude = combine(expression, operands);
    fits_ = fits_ && magnitude < largest_formula;
    return known_[value] = magnitude;
  }

  double combine(const format::Expression& expression, const std::vector<double>& operands) {
    switch (expression.op) {
      case Opcode::sum: {
        double total = std::fabs(expression.value);
        for (std::size_t i = 0; i < operands.size(); ++i)
          total += std::fabs(expression.factors[i]) * operands[i];
        return total;
      }
      case Opcode::parameter:
        return variables_[expression.value];
      case Opcode::product:
        return operands[0] * operands[1];
      case Opcode::floor_quotient:
      case Opcode::quotient:
        return operands[0] / expression.value + 1;
      case Opcode::wrap_signed:
      case Opcode::wrap_unsigned:  // the guard tests that a wide one changes nothing
        return expression.value > max_modelled_wrap ? operands[0] : std::exp2(expression.value);
      case Opcode::is_not_negative:
      case Opcode::is_zero:
        return 1;
      case Opcode::data:  // a coefficient has overflowed
        return largest_formula;
      default:
        return std::ranges::max(operands);
    }
  }

  const Request& request_;
  const Formulas& formulas_;
  double limit_;
  std::map<Index, double> variables_;
  std::map<Value, double> known_;
  bool fits_ = true;
};

}  // namespace

std::int64_t safe_limit(const Request& request, const Formulas& formulas, const Steps& steps) {
  int safe = narrowest_parameter - 1;
  for (int unsafe = widest_parameter + 1; safe + 1 < unsafe;) {
    const int bits = (safe + unsafe) / 2;
    (Magnitudes(request, formulas, bits).fit(steps) ? safe : unsafe) = bits;
  }
  if (safe < narrowest_parameter) throw Refusal{"its numbers are too large"};
  return std::int64_t{1} << safe;
}

}  // namespace tbda::polyhedral::planner
