// What building the current function with -fopenmp does to the program, whichever loop has the
// directive.
#pragma once

#include "gcc-plugin/analysis/openmp/candidate.h"

namespace tbda::plugin::openmp {

/// The storage that gfortran may then move onto the stack. A variable that is saved only perhaps
/// is among it.
std::vector<format::MovedLocal> moved_locals();

/// Whether the current function is Fortran's main program.
bool is_main_program();

/// Whether such a variable, which the procedure's own file declares, is known to have no SAVE.
bool is_surely_moved(tree decl);

/// Why that would break the program, or nothing.
std::string objection_to_build(const std::vector<format::MovedLocal>& moved);

/// The part of that which needs no function.
std::string objection_to_comments();

}  // namespace tbda::plugin::openmp
