// What a new schedule would gain, from the notes of a profile.
#pragma once

#include <optional>

#include "runtime/format/profile.h"

namespace tbda::polyhedral::planner {

/// `iterations` has those of an invocation, by loop. Nothing if the region would keep its schedule.
std::optional<double> estimate_gain(const format::Function& function, const format::RegionRun& run,
                                    std::vector<double> iterations);

}  // namespace tbda::polyhedral::planner
