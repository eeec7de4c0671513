// How values evolve in one of GCC's natural loops: which are invariant, which variables advance by
// a fixed step, and which values are `first + iteration * step`.
//
// GCC's own scalar evolutions need optimised code: they stop at a load, so they know neither a step
// that is in memory nor a counter that is. This works before the optimisers as well as after them.
//
//     i_1 = PHI <i_0, i_4>
//     _2 = s->stride             invariant, if its address is and no store in the loop may hit it
//     _3 = (long) i_1 * 8        affine: (8 * i_0) + iteration * (8 * _2)
//     i_4 = i_1 + _2
//
// To solve a PHI node, walk back from the value that the latch hands it, through copies,
// conversions and additions of invariants. If the walk arrives at the node itself, that is a
// recurrence, and its step is the sum of what was added. A counter in memory is solved in the same
// way, from its store back to its load. Sums and invariant multiples of recurrences are affine as
// long as nothing wraps.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// An integer or a pointer to which every iteration adds the same amount.
struct Recurrence {
  std::vector<tree> chain;  // its SSA names, from the next iteration's back to the PHI's or load's
  tree step = NULL_TREE;    // GENERIC and unsigned: a word, unless the variable is wider
  bool is_exact = true;     // the chain computes as words do; otherwise the variable may wrap
};

/// `first + iteration * step`, modulo 2 to the 64. Both are GENERIC words, and may mention
/// invariant names that the loop itself defines.
struct Affine {
  tree first;
  tree step;
};

/// Where an `Affine` is to be evaluated. Memory does not keep the first value of a counter, so that
/// is worked out from the value that it has there.
struct Viewpoint {
  tree completed;     // a word: the whole iterations so far
  basic_block block;  // at whose end; the preheader, or a block that every iteration runs
};

/// What may be taken for granted, which depends on who asks.
struct EvolutionRules {
  /// Whether types may tell accesses apart. Only some -O levels let them, so the notes must not.
  bool uses_types = false;
  /// Whether the answers become code. That must not prolong the life of a name on an abnormal edge.
  bool is_for_code = false;
  /// Whether a writer that may change what is loaded is so unlikely to that the run is left to
  /// tell.
  std::function<bool(gimple* writer, gimple* load)> is_excused = {};
};

/// Needs dominators, and a loop with a preheader and one latch. Answers are kept, so they hold only
/// while the loop stays as it is.
class Evolution {
 public:
  explicit Evolution(class loop* loop, EvolutionRules rules = {})
      : loop_(loop), rules_(std::move(rules)) {}

  /// Whether a value, or what a memory operand holds, is the same throughout an invocation.
  bool is_invariant(tree value);
  bool has_invariant_address(tree place);

  /// The statements that may write memory and then iterate again, in the order of dominance.
  const std::vector<gimple*>& writers();

  /// The loads that have been found invariant only with an excuse.
  const std::vector<gimple*>& excused_loads() const { return excused_loads_; }

  /// Nothing unless the node is in the header.
  std::optional<Recurrence> recurrence_of(gphi* phi);

  /// For a store that every iteration runs once. What other stores do to the place is not asked.
  std::optional<Recurrence> recurrence_of_store(gimple* store);

  /// The step of a PHI node in the header, over values from ahead of the loop, or null. Where GCC's
  /// scalar evolutions are initialised, they add steps that are spread over branches or inner
  /// loops.
  tree step_at_entry(gphi* phi);

  /// For a value that every iteration computes.
  std::optional<Affine> affine(tree value, Viewpoint viewpoint);

 private:
  bool is_invariant_name(tree name);
  bool is_invariant_load(gimple* load);
  std::vector<gimple*> writers_of(tree place);

  Recurrence walk_back(tree value);
  tree step_back(gimple* assignment, Recurrence& recurrence);
  tree guarded_step(gphi* phi) const;

  std::optional<Affine> affine_operation(tree operation);
  std::optional<Affine> affine_name(tree name);
  std::optional<Affine> affine_address(tree place);
  std::optional<Affine> affine_phi(gphi* phi);
  std::optional<Affine> affine_load(gimple* load);

  class loop* loop_;
  EvolutionRules rules_;
  std::optional<std::vector<gimple*>> writers_;
  std::vector<gimple*> excused_loads_;
  std::unordered_map<tree, bool> invariance_;  // since definitions share their operands
  // Of the current call of `affine`:
  Viewpoint viewpoint_{};
  int budget_ = 0;
};

/// The value of an induction variable `count` iterations after it was `start`, as GENERIC.
tree advanced(tree start, tree step, tree count);

}  // namespace tbda::plugin
