// Counts the integer points of a set.
#pragma once

#include "polyhedral/isl/isl.h"

namespace tbda::polyhedral {

/// The set's parameters must be fixed. Nothing if it is unbounded, or takes more than `steps`,
/// which are then used up. A box takes one step, and a triangle one for each row.
std::optional<std::uint64_t> count_points(const isl::set& set, std::int64_t& steps);

}  // namespace tbda::polyhedral
