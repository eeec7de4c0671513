// Whether a rewrite can put a Fortran loop into a BLOCK, with declarations of its own.
#pragma once

#include "gcc-plugin/analysis/openmp/header.h"
#include "gcc-plugin/analysis/openmp/spelling.h"

namespace tbda::plugin::openmp {

bool fits_in_block(const Candidate& loop, const Header& header, const Speller& speller);

/// Whether gfortran might give a statement a new temporary array, perhaps on the stack, once an
/// allocatable TARGET stands in for one of the loop's arrays.
bool may_need_temporary(const Candidate& loop);

/// Whether gfortran may refuse to assign a stand-in back to it. A loop can pass such an array to a
/// callee that writes its argument only on request.
bool may_be_read_only(const Candidate& loop, std::string_view array);

}  // namespace tbda::plugin::openmp
