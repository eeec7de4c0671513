// How a loop stands to the parallel loops around it and within it, across calls.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "analyzer/verdicts/verdicts.h"

namespace tbda::analysis {

/// It is parallel, and had iterations enough for two threads.
bool can_use_threads(const Verdicts& verdicts, LoopId id);

struct ParallelWithin {
  std::vector<LoopId> loops;  // the outermost that can use threads, those with most work first
  double share = 0;           // theirs of the loop's work

  bool holds_most() const { return share >= 0.5; }
};

ParallelWithin parallel_within(const Verdicts& verdicts, LoopId id);

/// The outermost loop that passes the test and lies around this one, if it never ran outside of
/// such loops.
std::optional<LoopId> loop_around(const Verdicts& verdicts, LoopId id,
                                  const std::function<bool(LoopId)>& test);

/// The conflict that marks a loop over time steps or a solver's iterations, or null. Such a loop
/// passes whole arrays from each iteration to the next, and its inner loops are the parallel ones.
const Conflict* state_between_steps(const Verdicts& verdicts, LoopId id);

}  // namespace tbda::analysis
