// Gives the hot loop nests of a unit new schedules. docs/schedules.md says what a user sees of it.
#pragma once

#include "gcc-plugin/transform/evidence.h"

namespace tbda::plugin::schedule {

/// Runs after the early passes, which have inlined accessors but left the loops as they were
/// written. Without evidence it takes every nest that it can, and ignores the cost model.
void reschedule_unit(Evidence* evidence, bool uses_threads);

}  // namespace tbda::plugin::schedule
