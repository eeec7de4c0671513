#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

struct Comparison {
  tree_code code;
  tree left;
  tree right;
};

/// What holds when control takes the edge, without the truth values on the way.
Comparison comparison_on(edge jump);

/// The code that a condition controls, where all that it decides is one value: that of a PHI node,
/// or whether one store happens.
class Branch {
 public:
  /// Nothing if it decides more. Needs dominators and post-dominators.
  static std::optional<Branch> of(gcond* condition);

  /// One of these two is null.
  gphi* merge() const { return merge_; }
  gimple* store() const { return store_; }

  bool has_conditions() const { return has_conditions_; }
  bool may_trap() const { return may_trap_; }

  /// The arguments of `merge`, with those of a PHI node within the branch in place of its result.
  using Choice = std::pair<gphi*, edge>;
  std::vector<Choice> choices() const;

  /// Whether the condition can lead to this edge into the block of the PHI node.
  bool controls(edge arrival) const;

  /// Whether control passes `jump` only after the condition had this outcome.
  bool requires_outcome(edge jump, bool outcome) const;
  bool requires_outcome(basic_block block, bool outcome) const;

 private:
  explicit Branch(gcond* condition) : start_(gimple_bb(condition)) {}

  bool explore();
  bool admit(gimple* statement);
  bool find_merge(basic_block join);
  edge way(bool outcome) const;

  basic_block start_;
  std::unordered_set<basic_block> inside_;
  std::vector<edge> arrivals_;
  gphi* merge_ = nullptr;
  gimple* store_ = nullptr;
  bool has_conditions_ = false;
  bool may_trap_ = false;
};

}  // namespace tbda::plugin
