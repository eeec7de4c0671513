// What the code around a loop shows of a pointer: that it is set when the loop starts, or that
// nothing needs its array afterwards.
#pragma once

#include "gcc-plugin/analysis/openmp/spelling.h"

namespace tbda::plugin::openmp {

/// `pointer` is the value of a variable at the loop.
std::optional<format::Sighting> sighting_of_variable(const Candidate& loop, tree pointer);

/// `path` is source for a pointer in memory.
std::optional<format::Sighting> sighting_of_path(const Candidate& loop, const Speller& speller,
                                                 const std::string& path);

/// Whether the function has just read a member of the structure that the path ends in.
bool has_sighted_holder(const Candidate& loop, const Speller& speller, const std::string& path);

/// Whether the function allocates it, and outside the loop only tests and frees it.
bool is_only_freed_outside(const Candidate& loop, tree pointer);

/// Whether outside the loop the local vector is only made, given a size, and destroyed.
bool is_only_sized_outside(const Candidate& loop, tree vector);

}  // namespace tbda::plugin::openmp
