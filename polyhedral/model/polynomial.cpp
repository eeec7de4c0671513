#include "polyhedral/model/polynomial.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace tbda::polyhedral {
namespace {

constexpr std::size_t max_terms = 256;
constexpr std::size_t max_degree = 16;

std::int64_t product(std::int64_t a, std::int64_t b) {
  if (__builtin_mul_overflow(a, b, &a)) throw Unwieldy();
  return a;
}

}  // namespace

std::int64_t Polynomial::content() const {
  std::int64_t divisor = 0;
  for (const auto& [monomial, coefficient] : terms_) divisor = std::gcd(divisor, coefficient);
  return divisor;
}

void Polynomial::add(const Monomial& monomial, std::int64_t coefficient) {
  std::int64_t& total = terms_[monomial];
  if (__builtin_add_overflow(total, coefficient, &total) || total == INT64_MIN ||
      terms_.size() > max_terms || monomial.size() > max_degree) {
    throw Unwieldy();
  }
  if (total == 0) terms_.erase(monomial);
}

void Polynomial::add(const Polynomial& other, std::int64_t factor) {
  for (const auto& [monomial, coefficient] : other.terms_) {
    add(monomial, product(coefficient, factor));
  }
}

Polynomial Polynomial::times(const Polynomial& other) const {
  Polynomial result;
  for (const auto& [left, a] : terms_) {
    for (const auto& [right, b] : other.terms_) {
      Monomial both;
      std::ranges::merge(left, right, std::back_inserter(both), std::greater());
      result.add(both, product(a, b));
    }
  }
  return result;
}

Polynomial Polynomial::over(std::int64_t divisor) const {
  Polynomial result = *this;
  for (auto& [monomial, coefficient] : result.terms_) coefficient /= divisor;
  return result;
}

Polynomial Polynomial::divide(const Polynomial& divisor) {
  const Monomial& head = divisor.leading();
  const std::int64_t scale = divisor.terms_.at(head);
  const auto is_multiple = [&](const Terms::value_type& term) {
    return std::ranges::includes(term.first, head, std::greater()) && term.second % scale == 0;
  };
  Polynomial quotient;
  for (;;) {
    const auto term = std::find_if(terms_.rbegin(), terms_.rend(), is_multiple);
    if (term == terms_.rend()) return quotient;
    Monomial rest;
    std::ranges::set_difference(term->first, head, std::back_inserter(rest), std::greater());
    const Polynomial part(rest, term->second / scale);
    quotient.add(part);
    add(part.times(divisor), -1);
  }
}

}  // namespace tbda::polyhedral
