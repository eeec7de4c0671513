// Leaves a loop out of a run, or rounds otherwise from that loop on, to learn which of the things
// that are compared depend on it.
#pragma once

#include "analyzer/patch/edit.h"

namespace tbda::parallelize {

/// The loop is left out only where this is set, so a build that stays behind does no harm.
inline constexpr const char* omission_variable = "TBDA_OMIT_LOOP";

/// Likewise, where one of these is set the program rounds that way once it has reached the loop.
inline constexpr const char* round_up_variable = "TBDA_ROUND_UP";
inline constexpr const char* round_down_variable = "TBDA_ROUND_DOWN";

/// The lines that take the place of this edit's.
Edit rounding_for(Edit edit, const graph::Program& program);
Edit omission_for(Edit edit, const graph::Program& program);

}  // namespace tbda::parallelize
