// Holds a region's static edges against what a run has shown.
#pragma once

#include "polyhedral/cross_check/findings.h"

namespace tbda::polyhedral {

Findings cross_check(const format::Function& function, const Observation& observation);

}  // namespace tbda::polyhedral
