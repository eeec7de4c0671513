// Whether OpenMP runs the iterations that the serial loop runs.
#pragma once

#include "polyhedral/proof/guards.h"

namespace tbda::polyhedral {

/// Adds the conditions for that, or else the proof's objection.
void prove_header(const Scop& scop, const format::OpenMpLoop& loop, Concurrency concurrency,
                  Guards& guards, Proof& proof);

}  // namespace tbda::polyhedral
