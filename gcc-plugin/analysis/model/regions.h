// Finds the stretches of the current function that can have a model.
#pragma once

#include "gcc-plugin/analysis/loop_tree.h"
#include "gcc-plugin/analysis/operations.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// The blocks of one region, and how they nest.
class Extent {
 public:
  /// A block, and the innermost loop of the region around it or `none`.
  struct Member {
    basic_block block;
    Index loop;
  };

  /// In an order in which they can run, with those of a loop together and its header first.
  Extent(const LoopTree& loops, std::vector<Member> members);

  const std::vector<Member>& members() const { return members_; }
  edge entry() const { return loop_preheader_edge(natural(members_[0].loop)); }

  /// `none` for a block outside the region, or for null.
  Index position(basic_block block) const;
  bool contains(basic_block block) const { return position(block) != none; }

  /// These two give `none` where no loop of the region is left.
  Index loop_of(basic_block block) const;
  Index parent(Index loop) const;

  /// The number of the region's loops around a block, or around the blocks of a loop.
  int depth(Index loop) const { return loop == none ? 0 : 1 + depth(parent(loop)); }
  int depth(basic_block block) const { return depth(loop_of(block)); }

  bool encloses(Index loop, basic_block block) const;
  bool is_header(basic_block block) const;
  class loop* natural(Index loop) const {
    return loops_[loop].natural;
  }

 private:
  const LoopTree& loops_;
  std::vector<Member> members_;
  std::unordered_map<basic_block, Index> positions_;
};

struct Obstacle {
  gimple* statement = nullptr;  // null if it is the loop as a whole
  std::string reason;
};

struct Regions {
  std::vector<Extent> extents;
  std::map<Index, Obstacle> obstacles;  // for each loop outside them
};

Regions find_regions(const LoopTree& loops, const Operations& operations);

}  // namespace tbda::plugin
