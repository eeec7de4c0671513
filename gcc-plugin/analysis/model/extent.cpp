#include "gcc-plugin/analysis/model/extent.h"

namespace tbda::plugin {
namespace {

/// A source loop can begin ahead of its header, with blocks that run only once.
Index repeating_loop(const LoopTree& loops, basic_block block) {
  Index loop = loops.position(block).loop;
  while (loop != none && loops[loop].natural != nullptr &&
         !dominated_by_p(CDI_DOMINATORS, block, loops[loop].natural->header)) {
    loop = loops.parent(loop);
  }
  return loop;
}

}  // namespace

Extent::Extent(const LoopTree& loops, std::vector<Member> members, std::set<edge> ignored)
    : loops_(loops), members_(std::move(members)), ignored_(std::move(ignored)) {
  for (Index at = 0; at < members_.size(); ++at) positions_[members_[at].block] = at;
}

Index Extent::position(basic_block block) const {
  const auto found = positions_.find(block);
  return found != positions_.end() ? found->second : none;
}

Index Extent::loop_of(basic_block block) const {
  return contains(block) ? members_[position(block)].loop : none;
}

Index Extent::parent(Index loop) const {
  const Index around = loops_.parent(loop);
  const Index first = members_[0].loop;
  return first != none && around == loops_.parent(first) ? none : around;
}

bool Extent::encloses(Index loop, basic_block block) const {
  return loop == none || (loop_of(block) != none && loops_.encloses(loop, loop_of(block)));
}

bool Extent::is_header(basic_block block) const {
  return loop_of(block) != none && natural(loop_of(block))->header == block;
}

std::vector<edge> Extent::successors(basic_block block) const {
  std::vector<edge> jumps;
  for (edge jump : block->succs) {
    if (!ignored_.contains(jump)) jumps.push_back(jump);
  }
  return jumps;
}

edge Extent::only_exit(Index loop) const {
  std::vector<edge> exits;
  for (edge jump : get_loop_exit_edges(natural(loop))) {
    if (!ignored_.contains(jump)) exits.push_back(jump);
  }
  return exits.size() == 1 ? exits.front() : nullptr;
}

std::vector<Extent::Member> in_running_order(const LoopTree& loops,
                                             const std::function<bool(basic_block)>& is_wanted) {
  std::vector<int> indices(n_basic_blocks_for_fn(cfun));
  indices.resize(pre_and_rev_post_order_compute(nullptr, indices.data(), false));
  std::vector<int> first_ranks(loops.loops().size(), -1);
  std::map<std::vector<int>, Extent::Member> by_ranks;  // of the headers around it, then its own
  for (int rank = 0; rank < std::ssize(indices); ++rank) {
    basic_block block = BASIC_BLOCK_FOR_FN(cfun, indices[rank]);
    if (!is_wanted(block)) continue;
    const Index innermost = repeating_loop(loops, block);
    std::vector<int> ranks{rank};
    for (Index loop = innermost; loop != none; loop = loops.parent(loop)) {
      if (first_ranks[loop] < 0) first_ranks[loop] = rank;
      ranks.insert(ranks.begin(), first_ranks[loop]);
    }
    by_ranks[ranks] = {block, innermost};
  }
  std::vector<Extent::Member> members;
  members.reserve(by_ranks.size());
  for (const auto& [ranks, member] : by_ranks) members.push_back(member);
  return members;
}

}  // namespace tbda::plugin
