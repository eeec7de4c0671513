// The branches of a nest that data decides. Each is copied whole, as a part of one statement.
#pragma once

#include "gcc-plugin/analysis/model/values.h"

namespace tbda::plugin::schedule {

/// The blocks behind a fork, in an order in which they can run. The last is where all ways meet.
using Arms = std::vector<basic_block>;

class Branches {
 public:
  /// Throws `Declined` if data decides whether a loop runs, or when it ends.
  Branches(const Extent& extent, const Algebra& algebra, Values& values);

  /// By the block that ends in the test. None lies within another.
  const std::map<basic_block, Arms>& arms() const { return arms_; }

  /// For a block within a branch, or for the PHI nodes of one that ends a branch. Otherwise null.
  basic_block fork_of(gimple* statement) const;

  /// The first of the blocks that always run one after another with this one, branches included.
  basic_block stretch_of(basic_block block) const { return stretches_.at(block); }

 private:
  std::optional<Arms> arms_from(basic_block fork) const;
  void add(basic_block fork);

  const Extent& extent_;
  std::map<basic_block, Arms> arms_;
  std::unordered_map<basic_block, basic_block> forks_;  // of each block among the arms
  std::unordered_map<basic_block, basic_block> stretches_;
};

}  // namespace tbda::plugin::schedule
