// What a call of the current function does, for the proofs about its callers' loops.
#pragma once

#include "gcc-plugin/analysis/openmp/candidate.h"

namespace tbda::plugin::openmp {

format::Summary summarise_function(const Analyses& function);

}  // namespace tbda::plugin::openmp
