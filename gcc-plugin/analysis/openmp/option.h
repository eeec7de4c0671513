// What building the current function with -fopenmp does to the program, whichever loop has the
// directive.
#pragma once

#include "gcc-plugin/analysis/openmp/candidate.h"

namespace tbda::plugin::openmp {

/// The storage that gfortran then moves onto the stack.
std::vector<format::MovedLocal> moved_locals();

/// Why that would break the program, or nothing.
std::string objection_to_build(const std::vector<format::MovedLocal>& moved);

/// The part of that which needs no function.
std::string objection_to_comments();

}  // namespace tbda::plugin::openmp
