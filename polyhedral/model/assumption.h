// What a model takes for granted, and how to go on without.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "polyhedral/isl/isl.h"
#include "polyhedral/model/structure.h"

namespace tbda::polyhedral {

/// One of an array whose strides are no multiples of each other.
struct Dimension {
  isl::pw_aff stride;
  isl::set used;  // its subscripts
};

struct Assumption {
  std::string claim;
  Index wrap = none;   // the expression that is taken not to wrap,
  Index array = none;  // or the array whose rows are taken not to overlap

  /// The parameter values for which it is false, if they form an affine set.
  std::optional<isl::set> violations = std::nullopt;

  /// Otherwise the test, for one tuple of them.
  std::function<bool(const isl::set&)> holds_at = nullptr;
  /// What that test looks at: the array's dimensions, or where the expression is evaluated.
  std::vector<Dimension> dimensions = {};
  std::optional<isl::set> domain = std::nullopt;
};

/// The assumptions that a model must not make. What rests on them becomes approximate.
struct Doubts {
  std::set<Index> wraps = {};
  std::set<Index> arrays = {};
  bool trusted_loads = false;  // one of them was overwritten, so no expression can be believed
};

}  // namespace tbda::polyhedral
