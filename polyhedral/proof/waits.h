// The constant distances at which the iterations of `ordered` must wait for each other.
#pragma once

#include <optional>
#include <set>

#include "polyhedral/isl/isl.h"
#include "runtime/format/profile.h"

namespace tbda::polyhedral {

using Waits = std::set<format::DistanceVector>;

/// The given waits, and a few more so that they cover all the distances, which have one entry or
/// two.
std::optional<Waits> waits_for(isl::set distances, Waits waits);

}  // namespace tbda::polyhedral
