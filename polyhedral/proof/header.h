// Whether OpenMP runs the iterations that the serial loop runs.
#pragma once

#include "polyhedral/proof/guards.h"

namespace tbda::polyhedral {

/// Adds the conditions for that, or else the proof's objection. Returns the parameter values for
/// which the loop's model is entered.
isl::set prove_header(const Scop& scop, const format::OpenMpLoop& loop, const Question& question,
                      Guards& guards, Proof& proof);

/// GCC computes the `i - 4` of `depend(sink:)` in the counter's type, and if that wraps it waits
/// for ever. Adds the condition that it does not, or else the proof's objection.
void keep_waits_in_range(const Scop& scop, const format::LoopHeader& header, Guards& guards,
                         Proof& proof);

/// About how many iterations it has, if that is no constant and the source can safely say it.
std::optional<Formula> trip_count(const Scop& scop, const format::LoopHeader& header,
                                  Guards& guards);

/// Adds the condition that the loop has an iteration. False if no test can tell.
bool require_iteration(const Scop& scop, const format::LoopHeader& header, Guards& guards,
                       Proof& proof);

}  // namespace tbda::polyhedral
