#include "analyzer/openmp/formula_text.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace tbda::openmp {
namespace {

using polyhedral::Formula;
using polyhedral::Integer;
using Op = Formula::Op;

std::string spell_truth(const Formula& formula, bool is_fortran);

/// Spells the numbers of one comparison. An operation is as wide as its first operand.
class Arithmetic {
 public:
  Arithmetic(const Formula& whole, bool is_fortran)
      : is_fortran_(is_fortran), is_double_word_(magnitude_of(whole) >= std::ldexp(1.0L, 63)) {}

  /// Without any conversion, if it is a single number.
  std::string plain(const Formula& formula) const {
    if (formula.op == Op::source) return formula.text;
    return formula.is_constant() ? literal(formula.value) : wide(formula);
  }

  std::string wide(const Formula& formula) const {
    switch (formula.op) {
      case Op::source:
        if (!is_double_word_ && is_word(formula)) return formula.text;
        return (is_fortran_       ? wide_literal(1) + "*"
                : is_double_word_ ? "(__int128_t)"
                                  : "(long)") +
               formula.text;
      case Op::product:
        return operand(formula.operands[0], true) + times() + operand(formula.operands[1], false);
      case Op::floor_quotient:
        return quotient(operand(formula.operands[0], true), formula.value);
      case Op::select:
        return fmt::format(fmt::runtime(is_fortran_ ? "merge({1}, {2}, {0})" : "({0} ? {1} : {2})"),
                           spell_truth(formula.operands[0], is_fortran_), wide(formula.operands[1]),
                           wide(formula.operands[2]));
      default:
        return sum(formula);
    }
  }

 private:
  /// An address, the size of a row, or a `long`.
  static bool is_word(const Formula& source) {
    return source.bits == polyhedral::address_bits || source.bits == 63 ||
           source.text.starts_with("(long)");
  }

  std::string times() const { return is_fortran_ ? "*" : " * "; }

  std::string literal(Integer value) const {
    const Integer size = value < 0 ? -value : value;
    if (size <= INT32_MAX) return fmt::to_string(value);
    if (is_fortran_) return fmt::format("{}_{}", value, size <= INT64_MAX ? 8 : 16);
    if (size <= INT64_MAX) return fmt::format("{}L", value);
    constexpr Integer word = Integer{1} << 32;
    return fmt::format("((__int128_t){} * {} + {})", value / word, word, value % word);
  }

  std::string wide_literal(Integer value) const {
    if (is_fortran_) return fmt::format("{}_{}", value, is_double_word_ ? 16 : 8);
    return is_double_word_ ? "(__int128_t)" + literal(value) : fmt::format("{}L", value);
  }

  std::string operand(const Formula& formula, bool is_first) const {
    const std::string text = is_first ? wide(formula) : plain(formula);
    return formula.op == Op::sum ? "(" + text + ")" : text;
  }

  std::string quotient(const std::string& dividend, Integer divisor) const {
    if (is_fortran_)
      return fmt::format("(({0} - modulo({0}, {1}))/{1})", dividend, wide_literal(divisor));
    if (const auto word = static_cast<std::uint64_t>(divisor);
        word == divisor && std::has_single_bit(word)) {
      return fmt::format("({} >> {})", dividend, std::countr_zero(word));
    }
    return fmt::format("(({0} < 0 ? {0} - {1} : {0}) / {2})", dividend, literal(divisor - 1),
                       literal(divisor));
  }

  std::string sum(const Formula& formula) const {
    std::string text;
    const auto append = [&](Integer sign, const std::string& term) {
      text += (text.empty() ? (sign < 0 ? "-" : "") : (sign < 0 ? " - " : " + ")) + term;
    };
    for (const bool is_negative : {false, true}) {
      for (std::size_t i = 0; i < formula.operands.size(); ++i) {
        const Integer factor = formula.factors[i];
        if ((factor < 0) != is_negative) continue;
        const Integer size = is_negative ? -factor : factor;
        append(factor, size == 1
                           ? operand(formula.operands[i], text.empty())
                           : wide_literal(size) + times() + operand(formula.operands[i], false));
      }
    }
    if (text.empty()) return wide_literal(formula.value);
    if (formula.value != 0)
      append(formula.value, literal(formula.value < 0 ? -formula.value : formula.value));
    return text;
  }

  bool is_fortran_;
  bool is_double_word_;
};

/// `sum op 0`, with the negative terms on a side of their own.
std::string spell_comparison(const Formula& comparison, bool is_fortran) {
  const Formula& sum = comparison.operands[0];
  Formula left = polyhedral::number(0);
  Formula right = left;
  for (std::size_t i = 0; i < sum.operands.size(); ++i) {
    Formula& side = sum.factors[i] < 0 ? left : right;
    side = add(side, sum.operands[i], sum.factors[i] < 0 ? -sum.factors[i] : sum.factors[i]);
  }
  const bool is_order = comparison.op == Op::is_not_negative;
  const bool is_strict = is_order && sum.value == -1;
  const Formula constant = polyhedral::number(is_strict ? 0 : sum.value);
  if (left.is_constant() || (sum.value < 0 && !right.is_constant())) {
    left = add(left, constant, -1);
  } else {
    right = add(right, constant);
  }
  const Arithmetic arithmetic(sum, is_fortran);
  const auto is_unsigned = [](const Formula& side) {
    return side.op == Op::source && side.bits % 32 == 0;
  };
  const auto is_signed = [&](const Formula& side) {
    return side.is_constant() ? side.value < 0 : !is_unsigned(side);
  };
  const auto spell = [&](const Formula& side, const Formula& other) {
    return is_unsigned(side) && is_signed(other) && !is_fortran ? arithmetic.wide(side)
                                                                : arithmetic.plain(side);
  };
  const std::string first = spell(left, right);
  const std::string second = spell(right, left);
  if (!is_order) {
    const char* relation = comparison.op == Op::is_zero ? " == " : is_fortran ? " /= " : " != ";
    return left.is_constant() ? second + relation + first : first + relation + second;
  }
  if (left.is_constant()) return second + (is_strict ? " > " : " >= ") + first;
  return first + (is_strict ? " < " : " <= ") + second;
}

std::string spell_truth(const Formula& formula, bool is_fortran) {
  if (formula.op == Op::source) return formula.text;
  if (formula.op != Op::all && formula.op != Op::any) return spell_comparison(formula, is_fortran);
  if (formula.operands.empty())
    return is_fortran ? (formula.is_true() ? ".true." : ".false.")
                      : (formula.is_true() ? "1" : "0");
  Words parts;
  for (const Formula& part : formula.operands) parts.push_back(spell_truth(part, is_fortran));
  const char* word =
      formula.op == Op::all ? (is_fortran ? " .and. " : " && ") : (is_fortran ? " .or. " : " || ");
  return fmt::format("({})", fmt::join(parts, word));
}

}  // namespace

Words spell_test(const Formula& test, bool is_fortran) {
  Words conditions;
  for (const Formula& part : test.op == Op::all ? test.operands : std::vector{test}) {
    conditions.push_back(spell_truth(part, is_fortran));
  }
  return conditions;
}

std::string spell_wide_number(const Formula& number, bool is_fortran) {
  return Arithmetic(number, is_fortran).plain(number);
}

std::string spell_number(const Formula& number, bool is_fortran) {
  const std::string text = spell_wide_number(number, is_fortran);
  // The bounds of an array section cannot be wider than an address.
  return text.find("__int128_t") != std::string::npos ? "(long)(" + text + ")" : text;
}

}  // namespace tbda::openmp
