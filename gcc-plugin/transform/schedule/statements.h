// Groups the GIMPLE of a nest into the statements that a new schedule may move apart.
#pragma once

#include "gcc-plugin/analysis/operations.h"
#include "gcc-plugin/transform/schedule/nest.h"

namespace tbda::plugin::schedule {

/// The model of a nest while it is being built.
struct Parts {
  const Extent& extent;
  const Operations& operations;
  Algebra& algebra;
  Parameters& parameters;
  Values& values;
  std::unordered_map<basic_block, Index> blocks = {};  // their numbers in the region
  std::unordered_map<gimple*, format::Access> accesses = {};
};

/// Written out in full, as the planner will.
bool is_small(const Algebra& algebra, Value value);

/// Whether the generated code can compute it from the iteration and the parameters.
bool is_formula(const Algebra& algebra, Value value);

/// Fills all that concerns statements and scalars. The request then holds `Value`s.
void form_statements(Parts& parts, Nest& nest);

}  // namespace tbda::plugin::schedule
