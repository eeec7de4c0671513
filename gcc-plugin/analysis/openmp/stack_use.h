// What code takes from the stack of the thread that runs it.
#pragma once

#include "gcc-plugin/analysis/openmp/candidate.h"

namespace tbda::plugin::openmp {

std::uint64_t stack_bytes_of_function();

/// Of one iteration, without the frames of its callees.
std::uint64_t stack_bytes_of(const Candidate& loop);

}  // namespace tbda::plugin::openmp
