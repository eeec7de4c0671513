// From isl's sets and functions of the parameters to formulas in the source's terms.
#pragma once

#include <optional>
#include <set>

#include "polyhedral/model/scop.h"
#include "polyhedral/proof/formula.h"

namespace tbda::polyhedral {

/// The least and the greatest value of something.
struct Bounds {
  Formula low;
  Formula high;
  Formula given = truth(true);  // they hold if this does
};

class Translator {
 public:
  /// `executed` are the references that a run has seen. Both must outlive it.
  Translator(const Scop& scop, const std::set<Index>& executed)
      : scop_(scop), executed_(executed) {}

  /// The parameter values that agree with one in the set in all that the source can spell.
  isl::set without_unspelled(isl::set values) const;

  /// True of no parameter values that are in both `violations` and `context`.
  std::optional<Formula> excluding(const isl::set& violations, const isl::set& context);

  /// It may have any value where the function has none.
  std::optional<Formula> formula_of(const isl::pw_aff& function);

  std::optional<Formula> parameter(Index index);

  /// Of a set of single numbers. They may be wider than the set, for the sake of being short.
  std::optional<Bounds> bounds_of(const isl::set& numbers);

  /// A polynomial, the number of values that follow it, and the iterations in which it is used.
  struct Use {
    Polynomial first;
    Polynomial more;
    isl::set domain;
  };
  std::optional<Bounds> bounds_of(const std::vector<Use>& uses);

  /// What must be tested before the formula, since that reads through pointers which are sure to be
  /// valid only if the loop does so too.
  std::optional<Formula> safety_of(const Formula& formula);

 private:
  bool is_spelled(const isl::id& id) const;
  std::optional<Formula> formula_of(const isl::id& id);
  std::optional<Formula> formula_of(const isl::aff& function);
  std::optional<Formula> membership(const isl::set& set, bool is_inside);
  std::optional<Formula> extreme_of(const isl::set& numbers, bool is_greatest);
  std::optional<Formula> safety_of(const format::Parameter& parameter, int depth);
  std::optional<Formula> safety_of(const Formula& formula, int depth);

  const Scop& scop_;
  const std::set<Index>& executed_;
};

/// A set of parameter values where each row has the size that it was compiled with.
isl::set declared_sizes(const Scop& scop);

}  // namespace tbda::polyhedral
