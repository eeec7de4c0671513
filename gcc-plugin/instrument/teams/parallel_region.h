// Moves a parallel region to a function of its own, which each thread of the team runs.
//
// That happens after the instrumentation, so the code has the events of the function that it came
// from. The values that it needs from there, and the addresses of the locals that it shares, go
// through a record on that function's stack.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin::teams {

class ParallelRegion {
 public:
  /// `join` is null if the region never ends.
  ParallelRegion(gcall* fork, gcall* join);

  Index directive() const { return directive_; }
  gimple* fork() const { return fork_; }
  /// If it cannot, the thread runs it alone.
  bool can_move() const { return can_move_; }

  /// For a statement that was there from the start, or a placeholder beside one.
  bool holds(gimple* statement) const;
  /// Whether each thread has this local for itself.
  bool owns(tree local) const { return can_move_ && locals_.contains(local); }

  /// The regions within it must have moved.
  void outline();

 private:
  gcall* fork_;
  gcall* join_;
  Index directive_;
  bool can_move_ = true;
  std::unordered_set<gimple*> statements_;
  std::unordered_set<tree> locals_;
  std::unordered_set<tree> outside_;  // the locals that the rest of the function names
};

}  // namespace tbda::plugin::teams
