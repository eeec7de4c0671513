// Register tiling: innermost loops that run a block of iterations at a time.
#pragma once

#include "polyhedral/planner/costs.h"

namespace tbda::polyhedral::planner {

/// Whether its operands can all be kept in registers.
bool suits_kernel(const Task& task);

/// The sweep's rows are those of the kernel's points, and its tasks all that run among them.
std::optional<Kernel> find_kernel(const Task& task, const Sweep& sweep, const isl::union_map& live,
                                  const isl::set& context);

/// From a kernel's points to the values of the rows in their blocks.
isl::map spread_of(const Sweep& sweep);

/// The loop from `range.low` to `range.high`, which must not be empty. `outer` holds the other
/// coordinates of its points.
Steps write_kernel(const Kernel& kernel, bool is_vectorised, std::vector<Value> outer,
                   Interval range, Body& body);

/// How much of a range the kernel takes. That is whole vectors, since for a remainder GCC would
/// make two more copies of it.
Value length_of_kernel(const Kernel& kernel, bool is_vectorised, Interval range, Body& body);

}  // namespace tbda::polyhedral::planner
