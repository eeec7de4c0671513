// What a loop has outside of memory that all threads can reach. It is saved in a block of
// variables when the loop calls the runtime, and the threads work from that.
#pragma once

#include "gcc-plugin/transform/outline/region.h"

namespace tbda::plugin::outline {

/// A value's place in the block.
struct Slot {
  tree value;
  unsigned offset;

  /// `block` is a pointer.
  tree within(tree block) const;
};

/// A variable in a register that one iteration hands to the next.
struct Carried {
  enum class Kind : std::uint8_t {
    induction,  // each iteration adds the same
    reduction,  // the loop only updates it
    result,     // the loop never reads it
    other,
  };
  Kind kind;
  Slot slot;                            // of the PHI node's result
  Slot step{};                          // of an induction
  std::unordered_set<tree> versions{};  // of a reduction: the names of its running value
};

struct LoopState {
  std::vector<Carried> carried;
  std::vector<Slot> invariants;  // SSA names from before the loop
  std::vector<Slot> addresses;   // of the function's variables in memory that outlive an iteration
  std::unordered_set<tree> privates;  // its other variables in memory
  unsigned size = 0;
  unsigned alignment = 1;
};

/// Needs scalar evolutions.
LoopState find_state(class loop* loop, const Region& region);

/// The type itself, unless it depends on its function's variables.
tree portable_type(tree type);

}  // namespace tbda::plugin::outline
