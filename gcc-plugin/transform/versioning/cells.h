// Takes the accesses at fixed addresses out of a loop, as if nothing else in it touched them.
//
// A store through a pointer may hit the loop's own bound, or the pointer itself, so GCC loads them
// anew in each iteration and cannot even count the loop.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin::feedback {

/// Memory that the loop now keeps in a register.
struct Cell {
  tree place = NULL_TREE;
  bool is_written = false;
};

/// The loop does what it did if its other accesses stay clear of the cells, and the pairs are
/// equal.
struct Premises {
  std::vector<Cell> cells;
  std::vector<std::pair<tree, tree>> equal_values;
};

/// The loop must be innermost and have one exit, and `guard` must end the block that leads to it.
/// What is moved ahead of the guard is harmless even where the premises are false.
Premises extract_cells(class loop* loop, gcond* guard);

}  // namespace tbda::plugin::feedback
