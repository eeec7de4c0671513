// A region's expressions as isl's functions and sets.
//
// All of them are over one space, with a dimension for each depth. What stands in fewer loops does
// not depend on the later dimensions.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "polyhedral/model/polynomial.h"
#include "polyhedral/model/symbols.h"

namespace tbda::polyhedral {

/// Where a condition holds and where it fails. Both are empty if it depends on data.
struct Truth {
  isl::set holds;
  isl::set fails;
  bool is_exact = false;
};

/// A product of invariants, which is not affine and so gets a parameter of its own.
struct Product {
  isl::id parameter;
  std::vector<isl::pw_aff> factors;
};

class Evaluator {
 public:
  /// A `wrap` is taken to change nothing unless it is listed in `wrapping`. With `is_blind`, only
  /// constants are known.
  Evaluator(isl::ctx ctx, const Structure& structure, std::set<Index> wrapping, bool is_blind);

  const Symbols& symbols() const { return symbols_; }
  const isl::set& space() const { return space_; }

  /// Each after those that its factors hold.
  const std::vector<Product>& products() const { return products_; }

  /// Nothing for what is not affine.
  std::optional<isl::pw_aff> value(Index expression);
  std::optional<isl::pw_aff> value(const Monomial& monomial);
  std::optional<isl::pw_aff> value(const Polynomial& polynomial);

  Truth truth(Index expression);

  /// Multiplied out. What is unwieldy stays one variable.
  Polynomial polynomial(Index expression);

  bool is_invariant(Index expression);

  /// How many outer loops must stand still for an expression to be sure to.
  int settled_depth(Index expression) const {
    return is_blind_ ? format::max_region_depth + 1 : structure_.depth_of_expression(expression);
  }

  bool is_wrapping(Index wrap) const { return wrapping_.contains(wrap); }

  /// Whether it still has a value if it wraps.
  bool can_model_wrap(const format::Expression& wrap);

  /// For people, such as "n*m + 1".
  std::string describe(const Polynomial& polynomial);

 private:
  std::optional<isl::pw_aff> compute(Index index);
  std::optional<isl::pw_aff> combine(const format::Expression& expression,
                                     const std::vector<isl::pw_aff>& operands, bool wraps);
  std::optional<isl::pw_aff> first_failure(const format::Expression& expression);
  Polynomial expand(Index index);
  Truth decide(Index index);
  isl::pw_aff constant(std::int64_t value) const;

  const Structure& structure_;
  Symbols symbols_;
  std::set<Index> wrapping_;
  bool is_blind_;
  isl::set space_;
  std::map<Index, std::optional<isl::pw_aff>> values_;
  std::map<Index, Truth> truths_;
  std::map<Index, Polynomial> polynomials_;
  std::vector<Product> products_;
  std::map<Monomial, isl::id> product_names_;
};

/// A wrap at this many bits or fewer may be modelled; a wider one makes its result data.
inline constexpr std::int64_t max_modelled_wrap = 16;

inline bool is_wrap(format::Opcode op) {
  return op == format::Opcode::wrap_signed || op == format::Opcode::wrap_unsigned;
}

/// The least value that comes out of a wrap, and the number of values.
std::pair<isl::val, isl::val> range_of_wrap(isl::ctx ctx, const format::Expression& wrap);

}  // namespace tbda::polyhedral
