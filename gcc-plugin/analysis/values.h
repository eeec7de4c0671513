// Nothing has been optimised yet, so each mention of `a[i]` has instructions of its own. These
// functions tell when two mentions mean the same.
#pragma once

#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/analysis/types.h"
#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// A GIMPLE value, or a memory operand as `reader` finds it.
struct Term {
  tree operand = NULL_TREE;
  gimple* reader = nullptr;
};

/// The same value, traced back through copies and conversions that lose nothing, up to its load.
Term origin_of(Term term);

/// `depth` counts the definitions that a comparison has gone through to get here.
bool is_same_value(Term a, Term b, int depth = 0);

/// The greatest number that its definitions show to divide an offset. 0 for 0.
std::int64_t divisor_of(tree offset, int depth = 0);

/// Whether the statement computes a value, from registers or memory, and does nothing else.
bool only_computes(gimple* statement);

/// Whether computing its value or its test may end the program, if done out of turn.
bool may_trap(gimple* statement);

/// Where the current function's own text has the statement: for an inlined one, at its call.
expanded_location written_at(gimple* statement);

}  // namespace tbda::plugin
