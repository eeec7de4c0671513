// Builds a plan into GIMPLE, beside the nest that it was made for.
#pragma once

#include "gcc-plugin/transform/schedule/nest.h"

namespace tbda::plugin::schedule {

/// Leaves the current function in SSA form. The original nest runs where the plan's test fails.
void generate(const Nest& nest, const format::nest::Plan& plan);

}  // namespace tbda::plugin::schedule
