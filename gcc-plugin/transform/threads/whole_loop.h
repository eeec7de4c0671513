// A loop that goes to threads as it is, since it has no exact model for a new schedule. Each thread
// runs **stretches** of consecutive iterations in a copy of the loop:
//
//     if (the planner's test passes && an inspection of the addresses finds no conflict) {
//       the threads run the iterations from 0 to trips - 1;
//       the counters move on by so many steps;
//     }
//     the original loop, from where the counters are
//
// So the original always runs the test that ends the loop, and later code finds its values there.
#pragma once

#include "gcc-plugin/transform/outline/state.h"
#include "gcc-plugin/transform/schedule/nest.h"
#include "gcc-plugin/transform/threads/effects.h"

namespace tbda::plugin::threads {

struct WholeLoop {
  class loop* natural = nullptr;
  outline::Region region = {};
  edge staying = nullptr;  // the way on from the test that ends it
  Effects effects = {};
  outline::LoopState state = {};
  std::map<tree, tree_code> operators = {};  // of each reduction, by its PHI node's result
  std::int64_t cycles = 0;                   // of an iteration, as far as the profile tells
  schedule::Nest nest = {};
  format::nest::Plan plan = {};

  /// Whether later code uses a value from the last iteration, which the original then runs.
  bool has_results() const;
  /// Calls `visit` with each reference, and its access in the model.
  void for_each_access(
      const std::function<void(const Reference&, const format::Access&)>& visit) const;
};

/// The first step, which finds its region and its effects. Throws `schedule::Declined`.
WholeLoop examine(const LoopTree& loops, Index loop);

/// The second, once there are no calls to inline: all the rest. `work` is that of an iteration in
/// the profile; without it, any two iterations are worth threads. Throws `schedule::Declined`.
void prove(WholeLoop& loop, const LoopTree& loops, Index index, std::optional<double> work);

}  // namespace tbda::plugin::threads
