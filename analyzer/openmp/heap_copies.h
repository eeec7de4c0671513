// The rewrites that give each thread its own array on the heap.
#pragma once

#include "analyzer/openmp/directive.h"
#include "polyhedral/proof/proof.h"

namespace tbda::openmp {

/// Gives a Fortran array an allocatable stand-in, whose private copies are on the heap.
void move_to_heap(const format::LoopVariable& variable, const format::Handle& handle,
                  polyhedral::Treatment treatment, Directive& directive);

/// Gives each thread its own copy of scratch storage in C or C++.
void copy_scratch(const format::Handle& handle, const polyhedral::ThreadCopy& copy,
                  Directive& directive);

/// Gives each thread zeros of its own to add to, in C or C++.
void sum_copies(const format::Handle& handle, const polyhedral::ThreadCopy& copy,
                Directive& directive);

}  // namespace tbda::openmp
