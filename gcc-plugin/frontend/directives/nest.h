// The loops of a directive, as plain loops of the source's language.
#pragma once

#include "gcc-plugin/frontend/directives/copies.h"

namespace tbda::plugin::directives {

class Nest {
 public:
  /// `construct` is an OMP_FOR or its like, with a header.
  explicit Nest(tree construct) : construct_(construct) {}

  int depth() const { return TREE_VEC_LENGTH(OMP_FOR_INIT(construct_)); }
  tree counter(int level) const;
  bool is_rectangular() const { return !OMP_FOR_NON_RECTANGULAR(construct_); }
  /// Whether the variable is declared in a header.
  bool declares(tree variable) const;
  /// Empty if it is not constant.
  std::optional<std::int64_t> constant_step(int level) const;

  /// Adds the code that computes the bounds of all loops.
  void evaluate(const Copies& copies, Block& block);

  // These are for afterwards.

  tree count() const { return levels_[0].count; }
  /// Of so many loops together. 0 where the bounds of one depend on another.
  tree total(int collapsed) const;
  /// Tells the runtime how the outermost loop counts, which then runs only this thread's part.
  void divide(Index directive, bool is_round_robin, Block& block);
  bool includes_limit() const;

  /// The body has the copies already.
  tree build(tree body, Index directive) const { return build_level(0, body, directive); }

 private:
  struct Level {
    tree counter;
    tree_code test;
    tree first;
    tree limit;
    tree step;   // as wide as the counter, and signed
    tree count;  // null if it changes
    location_t location;
  };

  tree step_of(int level) const;
  tree restart_iterators(const Copies& copies, Block& block) const;
  tree build_level(int depth, tree body, Index directive) const;

  tree construct_;
  std::vector<Level> levels_;
  tree prologue_ = NULL_TREE;  // of each iteration
  bool is_round_robin_ = false;
};

}  // namespace tbda::plugin::directives
