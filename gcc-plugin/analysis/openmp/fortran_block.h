// Whether a rewrite can put a Fortran loop into a BLOCK, with declarations of its own.
#pragma once

#include "gcc-plugin/analysis/openmp/header.h"
#include "gcc-plugin/analysis/openmp/spelling.h"

namespace tbda::plugin::openmp {

bool fits_in_block(const Candidate& loop, const Header& header, const Speller& speller);

}  // namespace tbda::plugin::openmp
