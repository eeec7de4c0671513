// How a variable's values cross the borders of a loop and of its iterations, on all paths.
#pragma once

#include "gcc-plugin/analysis/openmp/objects.h"

namespace tbda::plugin::openmp {

struct Flow {
  bool is_exposed = false;     // an iteration may read it before setting it
  bool is_always_set = false;  // by each iteration
  bool is_live_out = false;    // the code after the loop may read it before setting it
};

/// For a variable in a register.
Flow register_flow(const Candidate& loop, tree variable);

/// For one in memory. Its first two answers hold for a scalar that the loop reaches by name alone.
Flow memory_flow(const Candidate& loop, const Object& object);

/// Whether any statement or PHI node outside the loop uses the name.
bool is_used_outside(const Candidate& loop, tree name);

}  // namespace tbda::plugin::openmp
