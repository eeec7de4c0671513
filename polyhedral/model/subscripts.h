// From offsets in bytes to the elements of an array.
#pragma once

#include "polyhedral/model/assumption.h"
#include "polyhedral/model/domains.h"

namespace tbda::polyhedral {

/// What one access touches. Its maps start from the evaluator's space.
struct Footprint {
  isl::map elements;
  bool is_exact = true;  // otherwise it touches only some of them

  // The offset as a part that is not affine, and the units beyond that. Two accesses with the same
  // such part can be compared by the rest, within one iteration of the outer `settled` loops.
  Polynomial unknown = {};
  int settled = 0;
  std::optional<isl::map> beyond_unknown = std::nullopt;
};

struct Layout {
  std::int64_t unit = 1;              // the bytes in an element
  std::map<Index, Footprint> sites;   // all of the array's
  std::optional<Assumption> assumed;  // if offsets such as `i*n + j` were split into subscripts
};

/// With `may_assume` false, an offset is split only where that is right for all parameter values.
Layout lay_out(Index array, const Structure& structure, Evaluator& evaluator,
               const std::vector<Domain>& domains, bool may_assume);

}  // namespace tbda::polyhedral
