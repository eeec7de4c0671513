#include "gcc-plugin/transform/schedule/branches.h"

#include "gcc-plugin/transform/schedule/declined.h"

namespace tbda::plugin::schedule {
namespace {

bool has_division(const Algebra& algebra, Value value) {
  const format::Expression& expression = algebra[value];
  const bool divides = expression.op == Opcode::quotient || expression.op == Opcode::floor_quotient;
  return (divides && algebra.depth_of(value) > 0) ||
         std::ranges::any_of(expression.operands,
                             [&](Value one) { return has_division(algebra, one); });
}

}  // namespace

Branches::Branches(const Extent& extent, const Algebra& algebra, Values& values) : extent_(extent) {
  for (auto [block, loop] : extent.members()) {
    const bool is_covered = forks_.contains(block) && arms_.at(forks_.at(block)).back() != block;
    if (is_covered || EDGE_COUNT(block->succs) < 2) continue;
    const Value condition = values.condition_of(EDGE_SUCC(block, 0));
    // A few tests such as `i % 7 == 0` would cut the iterations into more pieces than isl can
    // handle.
    if (algebra.has_data(condition) || (has_division(algebra, condition) && arms_from(block)))
      add(block);
  }
  for (auto [block, loop] : extent.members()) {
    basic_block before = forks_.contains(block) ? forks_.at(block) : nullptr;
    if (before == nullptr && single_pred_p(block) && single_succ_p(single_pred(block)))
      before = single_pred(block);
    stretches_[block] = before != nullptr ? stretches_.at(before) : block;
  }
}

/// Nothing if a loop lies among them, or if one leaves the loop around.
std::optional<Arms> Branches::arms_from(basic_block fork) const {
  std::set<Index> pending;
  Arms arms;
  for (basic_block block = fork; block == fork || !pending.empty();) {
    for (edge jump : *block->succs) {
      if (extent_.loop_of(jump->dest) != extent_.loop_of(fork) || !extent_.contains(jump->dest) ||
          extent_.is_header(jump->dest))
        return std::nullopt;
      pending.insert(extent_.position(jump->dest));
    }
    block = arms.emplace_back(extent_.members()[pending.extract(pending.begin()).value()].block);
  }
  return arms;
}

/// In `if (i > 0 && x[i] > 0) … else …` the branch starts at the first test.
void Branches::add(basic_block fork) {
  std::optional<Arms> found = arms_from(fork);
  const auto is_dominated = [&](basic_block block) {
    return dominated_by_p(CDI_DOMINATORS, block, fork);
  };
  while (found && !std::ranges::all_of(*found, is_dominated)) {
    do {
      fork = get_immediate_dominator(CDI_DOMINATORS, fork);
    } while (single_succ_p(fork));
    found = arms_from(fork);
  }
  if (!found) throw Declined{"data decides whether one of its loops runs, or when that ends"};
  Arms& arms = *found;
  for (basic_block block : arms) {
    if (block != arms.back()) arms_.erase(block);
    forks_[block] = fork;
  }
  arms_[fork] = std::move(arms);
}

basic_block Branches::fork_of(gimple* statement) const {
  const auto found = forks_.find(gimple_bb(statement));
  if (found == forks_.end()) return nullptr;
  const bool is_behind =
      arms_.at(found->second).back() == gimple_bb(statement) && !is_a<gphi*>(statement);
  return is_behind ? nullptr : found->second;
}

}  // namespace tbda::plugin::schedule
