// Tries to put loops of the current function on threads whole, and tells the user the outcome.
#pragma once

#include "gcc-plugin/transform/hot_loops.h"
#include "gcc-plugin/transform/threads/whole_loop.h"

namespace tbda::plugin::threads {

class WholeLoopAttempts {
 public:
  explicit WholeLoopAttempts(HotLoops& hot) : hot_(hot) {}

  /// The change either puts the loop on threads, which settles it, or only inlines its calls.
  std::optional<Change> attempt(const LoopTree& tree, Index index);

 private:
  std::optional<double> work_of_iteration(const WeighedLoop& loop) const;
  Change inlining(const std::vector<gcall*>& calls, int loop);
  bool holds_better_nest(const LoopTree& tree, Index parent) const;

  HotLoops& hot_;
  std::map<int, int> inlinings_;  // by GCC's number of the loop
};

}  // namespace tbda::plugin::threads
