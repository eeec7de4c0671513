// Chooses the parameters that new code takes to be 1, as its test then demands.
#pragma once

#include "polyhedral/isl/isl.h"
#include "runtime/format/nest.h"

namespace tbda::polyhedral::planner {

/// Revises the `expected` of each fetch by the profile, and puts those values into the model.
void assume_unit_strides(format::nest::Request& request, isl::ctx ctx);

}  // namespace tbda::polyhedral::planner
