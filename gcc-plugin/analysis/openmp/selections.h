// Finds the variables that hold a minimum or a maximum together with where it was found.
#pragma once

#include "gcc-plugin/analysis/openmp/sharing.h"

namespace tbda::plugin::openmp {

/// Sets the `extremum` of those variables, and the `update` of the one that is compared.
void find_selections(const Candidate& loop, Sharing& sharing);

}  // namespace tbda::plugin::openmp
