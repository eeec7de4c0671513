// The statements around a loop for what no clause can do.
#pragma once

#include <span>

#include "analyzer/openmp/directive.h"
#include "polyhedral/proof/proof.h"

namespace tbda::openmp {

inline bool may_rewrite(const format::OpenMpLoop& loop, Construct construct) {
  return construct == Construct::parallel_for && loop.text.end;
}

/// Gives a Fortran array that is too large for a stack an allocatable stand-in of the same name,
/// whose private copies are on the heap.
void move_to_heap(const format::LoopVariable& variable, bool is_written_back, Directive& directive);

/// Gives each thread its own copy of what a C pointer leads to.
void copy_section(const std::string& pointer, const polyhedral::ArrayProof& section,
                  Directive& directive);

/// Lets each thread find an extremum and its place, and then picks among those.
void select_in_order(const format::OpenMpLoop& loop, format::Index extremum, Directive& directive);

/// Makes the directive's tests, and that the inspections pass, its only test.
void inspect_indices(std::span<const polyhedral::Inspection> all, Directive& directive);

}  // namespace tbda::openmp
