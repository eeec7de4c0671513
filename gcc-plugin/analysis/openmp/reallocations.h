// The code by which an assignment to a whole allocatable array allocates it anew.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin::openmp {

/// Its blocks are those that `entry` dominates. One edge into it is taken if the array is not
/// allocated, and each other one if an extent differs.
struct Reallocation {
  tree array;  // the descriptor, which is a variable
  basic_block entry;
  edge if_unallocated;

  bool contains(basic_block block) const { return dominated_by_p(CDI_DOMINATORS, block, entry); }
};

std::vector<Reallocation> find_reallocations(class loop* loop);

}  // namespace tbda::plugin::openmp
