// A run-time test, or a number in one, as plain data that any language can spell.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tbda::polyhedral {

__extension__ using Integer = __int128;

/// Its arithmetic is that of unlimited integers.
struct Formula {
  enum class Op : std::uint8_t {
    sum,             // value + factors[0] * a + factors[1] * b + ...
    source,          // `text`, a number of `bits` or, with no bits, a truth
    product,         // of a and b
    floor_quotient,  // a / value, rounded down
    select,          // a ? b : c
    is_not_negative,
    is_zero,
    is_not_zero,
    all,
    any,
  };
  Op op = Op::sum;
  Integer value = 0;
  std::vector<Formula> operands = {};
  std::vector<Integer> factors = {};
  std::string text = {};
  int bits = 0;  // without a sign

  bool operator==(const Formula&) const = default;
  bool is_constant() const { return op == Op::sum && operands.empty(); }
  bool is_true() const { return op == Op::all && operands.empty(); }
  bool is_false() const { return op == Op::any && operands.empty(); }
};

inline Formula number(Integer value) { return {Formula::Op::sum, value}; }
inline Formula truth(bool holds) { return {holds ? Formula::Op::all : Formula::Op::any}; }
inline Formula source(const std::string& text, int bits = 0) {
  return {.op = Formula::Op::source, .text = text, .bits = bits};
}

/// No address of a process on x86-64 has more.
inline constexpr int address_bits = 57;

Formula add(const Formula& a, const Formula& b, Integer factor_of_b = 1);
Formula multiply(const Formula& a, const Formula& b);

/// `op` is one of the three comparisons with zero.
Formula compare(Formula::Op op, const Formula& number);
inline Formula at_most(const Formula& a, const Formula& b) {
  return compare(Formula::Op::is_not_negative, add(b, a, -1));
}

Formula both(const Formula& a, const Formula& b);
Formula either(const Formula& a, const Formula& b);

/// No number that arises in evaluating the formula is further from zero.
long double magnitude_of(const Formula& formula);

}  // namespace tbda::polyhedral
