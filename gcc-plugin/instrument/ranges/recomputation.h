// What a loop computes anew in each iteration need not be at hand at its exits, even if it is
// invariant.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

class Recomputation {
 public:
  /// `counter` is defined in the loop's header, and so is at hand.
  Recomputation(class loop* loop, tree counter) : loop_(loop), counter_(counter) {}

  /// The expression, with the invariants that the loop defines computed again by the statements.
  tree of(tree expression, gimple_seq* statements);

 private:
  class loop* loop_;
  tree counter_;
  std::unordered_map<tree, tree> copies_;
};

}  // namespace tbda::plugin
