// A schedule as the loops that carry it out.
#pragma once

#include "polyhedral/isl/isl.h"
#include "polyhedral/schedule/description.h"

namespace tbda::polyhedral {

/// Marks the loops that are parallel or tileable under `dependences`.
Nest write_nest(const isl::schedule& schedule, const isl::union_map& dependences);

}  // namespace tbda::polyhedral
