// Values that an innermost loop changes by the same amount in every iteration.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// `first + iteration * step`, modulo 2 to the 64. Both are GENERIC words.
struct Affine {
  tree first;
  tree step;
};

/// Describes values in terms that can be evaluated where the loop is left, once it has completed an
/// iteration. It takes only values that every iteration computes.
class AffineValues {
 public:
  /// `completed` counts the iterations before the one that leaves from the block `last`.
  AffineValues(class loop* loop, std::span<const basic_block> blocks, tree completed,
               basic_block last);

  std::optional<Affine> of(tree value);

  /// An expression from `of`, with what the loop defines computed again by the statements.
  tree recomputed(tree expression, gimple_seq* statements);

 private:
  bool is_in_loop(tree name) const;
  bool is_invariant(tree expression);
  bool is_invariant_name(tree name);
  std::vector<gimple*> writers_of(tree place) const;

  std::optional<Affine> of_name(tree name);
  std::optional<Affine> of_operation(tree operation);
  std::optional<Affine> of_address(tree place);
  std::optional<Affine> of_phi(gphi* phi);
  std::optional<Affine> of_load(gimple* load);

  tree step_since(tree& value);
  tree guarded_step(gphi* phi) const;

  class loop* loop_;
  tree completed_;
  basic_block last_;
  std::vector<gimple*> writers_;
  int budget_ = 0;
  std::unordered_map<tree, bool> invariance_;
  std::unordered_map<tree, tree> copies_;
};

}  // namespace tbda::plugin
