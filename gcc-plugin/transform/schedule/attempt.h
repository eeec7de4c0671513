// Tries a new schedule for a nest, or for neighbouring ones, and tells the user the outcome.
#pragma once

#include "gcc-plugin/transform/hot_loops.h"
#include "gcc-plugin/transform/schedule/nest.h"

namespace tbda::plugin::schedule {

/// Settles the loops if it succeeds, or if those within them would fare no better.
std::optional<Change> attempt_schedule(const LoopTree& tree, std::span<const Index> run,
                                       HotLoops& hot);

/// What a new schedule for the nest would gain on one core, if it has one.
std::optional<double> gain_of_schedule(const LoopTree& tree, Index loop, const HotLoops& hot);

}  // namespace tbda::plugin::schedule
