// Writes a statement of the nest anew, for one iteration of the new schedule.
#pragma once

#include "gcc-plugin/transform/schedule/frame.h"

namespace tbda::plugin::schedule {

/// Carries out a step that is a `run`, a `load`, a `store` or a `fetch`.
void write_copy(const format::nest::Step& step, const Nest& nest, Frame& frame);

}  // namespace tbda::plugin::schedule
