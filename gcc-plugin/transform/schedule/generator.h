// Builds a plan into GIMPLE, beside the nest that it was made for.
#pragma once

#include "gcc-plugin/transform/schedule/frame.h"

namespace tbda::plugin::schedule {

/// Leaves the current function in SSA form. The original nest runs where the plan's test fails.
void generate(const Nest& nest, const format::nest::Plan& plan);

// Parts of that, for a whole loop.

/// Of a plan that is only a test. Where that fails, control goes to `original`.
void write_test(const Nest& nest, const format::nest::Plan& plan, Frame& frame,
                basic_block original);

/// So that a test of TBDA can tell whether new code has run.
void count_run(Builder& builder);

/// Brings the current function back into shape. New blocks count as running as often as `start`.
void finish_new_code(basic_block start, bool uses_threads);

/// A function without a result, in which threads run a part of the current one.
tree declare_for_threads(const char* suffix, const std::vector<tree>& types);

}  // namespace tbda::plugin::schedule
