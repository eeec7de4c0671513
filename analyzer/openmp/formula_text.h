// Spells a formula in C or Fortran, in integers so wide that nothing overflows.
#pragma once

#include "analyzer/openmp/directive.h"
#include "polyhedral/proof/formula.h"

namespace tbda::openmp {

/// The conditions that must all hold, each safe to be joined with the others.
Words spell_test(const polyhedral::Formula& test, bool is_fortran);

std::string spell_number(const polyhedral::Formula& number, bool is_fortran);

/// The same in as many bits as it may need, up to 128.
std::string spell_wide_number(const polyhedral::Formula& number, bool is_fortran);

}  // namespace tbda::openmp
