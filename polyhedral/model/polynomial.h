// Polynomials whose variables are expressions of a region.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "runtime/format/record.h"

namespace tbda::polyhedral {

/// The factors of a product, descending.
using Monomial = std::vector<format::Index>;

/// An order that multiplication keeps.
struct ByDegree {
  bool operator()(const Monomial& a, const Monomial& b) const {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  }
};

/// A coefficient beyond 64 bits, or too many terms.
struct Unwieldy {};

/// Its operations throw `Unwieldy`.
class Polynomial {
 public:
  using Terms = std::map<Monomial, std::int64_t, ByDegree>;

  Polynomial() = default;
  Polynomial(const Monomial& monomial, std::int64_t coefficient) { add(monomial, coefficient); }

  /// No coefficient is 0.
  const Terms& terms() const { return terms_; }
  bool is_zero() const { return terms_.empty(); }
  bool is_constant() const { return is_zero() || leading().empty(); }
  const Monomial& leading() const { return terms_.rbegin()->first; }

  /// The greatest common divisor of the coefficients.
  std::int64_t content() const;

  void add(const Monomial& monomial, std::int64_t coefficient);
  void add(const Polynomial& other, std::int64_t factor = 1);
  Polynomial times(const Polynomial& other) const;

  /// `divisor` must divide every coefficient.
  Polynomial over(std::int64_t divisor) const;

  /// Returns the quotient, and becomes the remainder.
  Polynomial divide(const Polynomial& divisor);

  bool operator==(const Polynomial&) const = default;

 private:
  Terms terms_;
};

}  // namespace tbda::polyhedral
