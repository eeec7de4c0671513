// The blocks are put into an order in which each loop's are consecutive. A region starts at a loop
// that holds no obstacle, and takes in each later block or loop beside it that holds none either
// and can only be reached from the region. It ends with its last loop.
#include "gcc-plugin/analysis/model/regions.h"

#include "gcc-plugin/analysis/places.h"

namespace tbda::plugin {
namespace {

// The number of edges grows with the square of the references.
constexpr std::size_t max_references = 400;
constexpr std::size_t max_blocks = 1000;

/// Such as the failure of an assertion. It counts as a way out of the region.
bool is_dead_end(basic_block block) { return EDGE_COUNT(block->succs) == 0; }

class RegionFinder {
 public:
  RegionFinder(const LoopTree& loops, const Operations& operations) : loops_(loops) {
    order_blocks();
    inspect_operations(operations);
    inspect_jumps();
    inspect_loops();
  }

  Regions find() {
    std::vector<Extent> extents;
    for (Index at = 0; at < order_.size(); ++at) {
      if (opens_loop(at) && is_free(at)) extents.emplace_back(loops_, grow(at));
    }
    return {std::move(extents), std::move(obstacles_)};
  }

 private:
  struct Entry {
    basic_block block;
    Index loop;
    std::size_t references = 0;
    bool is_obstacle = false;
    Index region = none;  // where the one that has taken it starts
  };

  void order_blocks() {
    for (const Extent::Member& member : in_running_order(loops_, std::not_fn(is_dead_end))) {
      order_.push_back({member.block, member.loop});
    }
    ends_.resize(loops_.loops().size());
    for (Index at = 0; at < order_.size(); ++at) {
      positions_[order_[at].block] = at;
      for (Index loop = order_[at].loop; loop != none; loop = loops_.parent(loop)) {
        ends_[loop] = at + 1;
      }
    }
  }

  void rule_out(Index loop, const Obstacle& obstacle) {
    for (; loop != none; loop = loops_.parent(loop)) obstacles_.emplace(loop, obstacle);
  }

  void rule_out(basic_block block, const Obstacle& obstacle) {
    if (!positions_.contains(block)) return;
    order_[positions_[block]].is_obstacle = true;
    rule_out(loops_.position(block).loop, obstacle);
  }

  void inspect_operations(const Operations& operations) {
    for (gimple* call : operations.calls) rule_out(gimple_bb(call), {call, obstacle_of(call)});
    for (const auto& [call, birth] : operations.births) {
      rule_out(gimple_bb(call), {call, "allocates memory"});
    }
    for (const Reference& reference : operations.references) {
      gimple* statement = reference.statement;
      basic_block block = gimple_bb(statement);
      if (!positions_.contains(block)) continue;
      Entry& entry = order_[positions_[block]];
      ++entry.references;
      if (reference.is_release) {
        rule_out(block, {statement, "releases memory"});
      } else if (const std::string reason = obstacle_of(reference); !reason.empty()) {
        rule_out(block, {statement, reason});
      } else if (entry.loop != loops_.loop_of(statement)) {
        rule_out(block, {statement, "has code ahead of the point to which it jumps back"});
      }
    }
  }

  void inspect_jumps() {
    for (Index at = 0; at < order_.size(); ++at) {
      basic_block block = order_[at].block;
      for (edge jump : *block->succs) {
        const bool is_back = positions_.contains(jump->dest) && positions_[jump->dest] <= at;
        const Index loop = order_[at].loop;
        const bool repeats =
            loop != none && loops_[loop].natural != nullptr && loops_[loop].natural->latch == block;
        if ((jump->flags & EDGE_COMPLEX) != 0) {
          rule_out(block, {last_statement(block), "may throw, or jump to a computed label"});
        } else if (is_back && !repeats) {
          rule_out(block, {last_statement(block), "jumps back other than to the start of a loop"});
        }
      }
    }
  }

  void inspect_loops() {
    std::vector<int> heights(loops_.loops().size(), 1);
    for (Index loop = heights.size(); loop-- > 0;) {
      class loop* natural = loops_[loop].natural;
      if (natural == nullptr || natural->latch == nullptr ||
          !positions_.contains(natural->header) || !opens_loop(positions_[natural->header]) ||
          has_abnormal_or_eh_predecessor(natural->header)) {
        rule_out(loop, {nullptr, "never repeats, or can be entered in the middle"});
      } else if (heights[loop] > format::max_region_depth) {
        rule_out(loop, {nullptr, "is nested too deeply"});
      } else if (const Index at = positions_[natural->header]; !fits(at, 0, 0)) {
        rule_out(loop, {nullptr, "is too large"});
      }
      if (const Index parent = loops_.parent(loop); parent != none) {
        heights[parent] = std::max(heights[parent], heights[loop] + 1);
      }
    }
  }

  bool opens_loop(Index at) const {
    const Index loop = order_[at].loop;
    return loop != none && loops_[loop].natural != nullptr &&
           loops_[loop].natural->header == order_[at].block;
  }

  // The next four treat the header of a loop as the whole loop.
  Index end_of(Index at) const { return opens_loop(at) ? ends_[order_[at].loop] : at + 1; }

  bool is_free(Index at) const {
    return order_[at].region == none && !order_[at].is_obstacle &&
           !(opens_loop(at) && obstacles_.contains(order_[at].loop));
  }

  std::size_t references_of(Index at) const {
    return std::accumulate(order_.begin() + at, order_.begin() + end_of(at), std::size_t{0},
                           [](std::size_t sum, const Entry& e) { return sum + e.references; });
  }

  bool fits(Index at, std::size_t blocks, std::size_t references) const {
    return blocks + (end_of(at) - at) <= max_blocks &&
           references + references_of(at) <= max_references;
  }

  bool follows_only(Index at, Index region) const {
    return std::ranges::all_of(*order_[at].block->preds, [&](edge jump) {
      const auto from = positions_.find(jump->src);
      if (from == positions_.end()) return false;
      return order_[from->second].region == region || (opens_loop(at) && from->second >= at);
    });
  }

  std::vector<Extent::Member> grow(Index start) {
    const Index outside = loops_.parent(order_[start].loop);
    const Index limit = outside == none ? order_.size() : ends_[outside];
    std::vector<Extent::Member> members;
    std::size_t kept = 0;
    std::size_t references = 0;
    for (Index at = start; at < limit && at < start + 2 * max_blocks; at = end_of(at)) {
      const Index level = opens_loop(at) ? loops_.parent(order_[at].loop) : order_[at].loop;
      if (level != outside || !is_free(at) || (at != start && !follows_only(at, start)) ||
          !fits(at, members.size(), references)) {
        continue;
      }
      references += references_of(at);
      for (Entry& entry : std::span(order_).subspan(at, end_of(at) - at)) {
        entry.region = start;
        members.push_back({entry.block, entry.loop == outside ? none : entry.loop});
      }
      if (opens_loop(at)) kept = members.size();
    }
    for (; members.size() > kept; members.pop_back()) {
      order_[positions_[members.back().block]].region = none;
    }
    return members;
  }

  const LoopTree& loops_;
  std::vector<Entry> order_;
  std::unordered_map<basic_block, Index> positions_;
  std::vector<Index> ends_;  // by loop: the position after its last block
  std::map<Index, Obstacle> obstacles_;
};

}  // namespace

std::string obstacle_of(gimple* call) {
  if (!is_gimple_call(call)) return "holds an asm statement";
  tree callee = gimple_call_fndecl(call);
  return "calls " + (callee != NULL_TREE ? function_name(callee) : "through a pointer");
}

std::string obstacle_of(const Reference& reference) {
  if (reference.is_hidden && reference.variable == format::io_state) return "does input or output";
  if (reference.is_array) return obstacle_of(reference.statement);
  return gimple_has_volatile_ops(reference.statement) ? "makes a volatile access" : "";
}

Regions find_regions(const LoopTree& loops, const Operations& operations) {
  return loops.loops().empty() ? Regions{} : RegionFinder(loops, operations).find();
}

}  // namespace tbda::plugin
