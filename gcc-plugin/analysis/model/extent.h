// The blocks that one model describes, and how they nest.
#pragma once

#include "gcc-plugin/analysis/loop_tree.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

class Extent {
 public:
  /// A block, and the innermost loop of the extent around it or `none`.
  struct Member {
    basic_block block;
    Index loop;
  };

  /// The members are as `in_running_order` gives them. The model pretends that control never takes
  /// an edge in `ignored`.
  Extent(const LoopTree& loops, std::vector<Member> members, std::set<edge> ignored = {});

  const std::vector<Member>& members() const { return members_; }

  /// Of one that starts with a loop.
  edge entry() const { return loop_preheader_edge(natural(members_[0].loop)); }

  /// `none` for a block outside the extent, or for null.
  Index position(basic_block block) const;
  bool contains(basic_block block) const { return position(block) != none; }

  /// These two give `none` where no loop of the extent is left.
  Index loop_of(basic_block block) const;
  Index parent(Index loop) const;

  /// The number of the extent's loops around a block, or around the blocks of a loop.
  int depth(Index loop) const { return loop == none ? 0 : 1 + depth(parent(loop)); }
  int depth(basic_block block) const { return depth(loop_of(block)); }

  bool encloses(Index loop, basic_block block) const;
  bool is_header(basic_block block) const;
  class loop* natural(Index loop) const {
    return loops_[loop].natural;
  }

  /// These two leave out the ignored edges. A loop with several exits has null.
  std::vector<edge> successors(basic_block block) const;
  edge only_exit(Index loop) const;

 private:
  const LoopTree& loops_;
  std::vector<Member> members_;
  std::set<edge> ignored_;
  std::unordered_map<basic_block, Index> positions_;
};

/// The wanted blocks of the current function, in an order in which they can run. Those of a loop
/// are together, and its header is the first. Each comes with the innermost loop that repeats it.
std::vector<Extent::Member> in_running_order(const LoopTree& loops,
                                             const std::function<bool(basic_block)>& is_wanted);

}  // namespace tbda::plugin
