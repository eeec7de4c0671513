// Where integers of a limited size differ from the unlimited ones of the model.
#pragma once

#include "polyhedral/model/assumption.h"
#include "polyhedral/model/domains.h"

namespace tbda::polyhedral {

/// Where a value that goes into the wrap does not come out the same.
isl::set outside_range(const isl::pw_aff& value, const format::Expression& wrap);

struct Wraps {
  std::set<Index> happening;  // the evaluator was wrong to ignore these
  std::vector<Assumption> assumed;
};

/// Looks at the wraps that the evaluator has ignored. The domains may rest on that too: the first
/// wrap of a run would still lie within them.
Wraps check_wraps(const Structure& structure, Evaluator& evaluator, const Domains& domains);

}  // namespace tbda::polyhedral
