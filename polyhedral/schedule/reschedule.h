// Lets isl's scheduler order a region's statements anew.
#pragma once

#include "polyhedral/cross_check/analysis.h"
#include "polyhedral/schedule/description.h"

namespace tbda::polyhedral {

/// Adds both nests to the description. The analysis must be complete.
void reschedule(Analysis& analysis, const Observation& observation, Description& description);

}  // namespace tbda::polyhedral
