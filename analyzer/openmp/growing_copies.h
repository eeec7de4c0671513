// The rewrites for a sum into an array whose size nothing tells ahead of the loop.
#pragma once

#include "analyzer/openmp/directive.h"
#include "runtime/format/notes.h"

namespace tbda::openmp {

/// In C++: leads the updates, which are the function's own, to a window of each thread.
void sum_in_window(const format::Function& function,
                   const std::vector<format::AtomicUpdate>& updates, Directive& directive);

/// In Fortran: hides a dummy argument of assumed size behind an allocatable array of each thread.
void sum_in_allocatable(const format::LoopVariable& variable, const format::Handle& handle,
                        Directive& directive);

/// Once the rewrite is complete. Throws `Declined`.
void check_prefaces(const Rewrite& rewrite);

}  // namespace tbda::openmp
