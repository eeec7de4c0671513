// Leaves a loop out of a run, to learn whether anything that is compared depends on it.
#pragma once

#include "analyzer/parallelize/edit.h"

namespace tbda::parallelize {

/// The loop is left out only where this is set, so a build that stays behind does no harm.
inline constexpr const char* omission_variable = "TBDA_OMIT_LOOP";

/// The lines that take the place of this edit's.
Edit omission_for(Edit edit, const graph::Program& program);

}  // namespace tbda::parallelize
