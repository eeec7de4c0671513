// An inspector runs ahead of the loop, and stores nothing. It needs what the addresses are computed
// from, and each test that decides which needed block comes next:
//
//     for (k = first[i]; k < first[i + 1]; k++)     needed, as are first[] and column[]
//       if (y[i] < limit) ...                       not needed: either way leads to the same place
//       y[i] += value[k] * x[column[k]];            the addresses are noted, and x is not read
//
// It sees what the loop will see only if no store of the loop can change what it loads. The same
// goes for the loads that the model has trusted.
#include "gcc-plugin/transform/threads/slice.h"

#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/transform/schedule/declined.h"
#include "runtime/threads/abi.h"

// clang-format off
#include <alias.h>
// clang-format on

namespace tbda::plugin::threads {
namespace {

using schedule::Declined;

class Slicer {
 public:
  Slicer(const WholeLoop& loop, Slice& slice) : loop_(loop), slice_(slice) {}

  void find() {
    class loop* natural = loop_.natural;
    blocks_.insert(natural->latch);
    for (const outline::Carried& carried : loop_.state.carried) {
      if (carried.kind != outline::Carried::Kind::induction) continue;
      need_value(PHI_ARG_DEF_FROM_EDGE(as_a<gphi*>(SSA_NAME_DEF_STMT(carried.slot.value)),
                                       loop_latch_edge(natural)));
    }
    for (const auto& [statement, access] : slice_.watched) {
      blocks_.insert(gimple_bb(statement));
      need_value(access.first->operand);
    }
    while (need_another_test()) continue;
    force_other_tests();
  }

 private:
  void need_value(tree expression) {
    all_names_in(expression, [&](tree name) {
      if (is_defined_in(loop_.natural, name)) need(SSA_NAME_DEF_STMT(name));
      return true;
    });
  }

  void need(gimple* statement) {
    basic_block block = gimple_bb(statement);
    if (!slice_.needed.insert(statement).second) return;
    blocks_.insert(block);
    auto* phi = dyn_cast<gphi*>(statement);
    if (phi == nullptr) {
      for (tree name : operand_names(statement, SSA_OP_USE)) need_value(name);
    } else if (block != loop_.natural->header) {
      for (edge jump : *block->preds) {
        blocks_.insert(jump->src);
        need_value(PHI_ARG_DEF_FROM_EDGE(phi, jump));
      }
    }
  }

  std::vector<edge> ways_on(basic_block block) const {
    if (block == loop_.staying->src) return {loop_.staying};
    return {block->succs->begin(), block->succs->end()};
  }

  bool is_open_test(basic_block block) const {
    return ways_on(block).size() > 1 && !slice_.needed.contains(last_statement(block));
  }

  /// Later tests go first, since each that is needed may spare one ahead of it.
  bool need_another_test() {
    const auto decides = [&](basic_block block) {
      return is_open_test(block) && next_needed_blocks(block) > 1;
    };
    const auto found = std::find_if(loop_.region.rbegin(), loop_.region.rend(), decides);
    if (found != loop_.region.rend()) need(last_statement(*found));
    return found != loop_.region.rend();
  }

  int next_needed_blocks(basic_block from) const {
    int count = 0;
    std::unordered_set<basic_block> seen;
    for (std::vector<basic_block> pending{from}; !pending.empty();) {
      const std::vector<edge> jumps = ways_on(pending.back());
      pending.pop_back();
      for (edge jump : jumps) {
        if (!seen.insert(jump->dest).second) continue;
        blocks_.contains(jump->dest) ? void(++count) : pending.push_back(jump->dest);
      }
    }
    return count;
  }

  /// Each takes a shortest way to the end of the iteration, so that no inner loop goes on for ever.
  void force_other_tests() {
    std::vector<basic_block> nearest{loop_.natural->latch};
    std::unordered_set<basic_block> seen{loop_.natural->latch};
    for (std::size_t at = 0; at < nearest.size(); ++at) {
      if (nearest[at] == loop_.natural->header) continue;
      for (edge jump : *nearest[at]->preds) {
        if (!seen.insert(jump->src).second) continue;
        nearest.push_back(jump->src);
        if (is_open_test(jump->src)) slice_.forced.push_back(jump);
      }
    }
  }

  const WholeLoop& loop_;
  Slice& slice_;
  std::unordered_set<basic_block> blocks_;  // that are needed
};

bool are_in_doubt(const WholeLoop& loop, Index a, Index b) {
  return std::ranges::any_of(loop.plan.doubts, [&](const format::nest::Doubt& doubt) {
    return std::minmax(doubt.first, doubt.second) == std::minmax(a, b);
  });
}

/// Types tell only that no load reads what a store wrote. The inspection sees to the other order.
void require_steady_loads(const WholeLoop& loop, const Slice& slice) {
  loop.for_each_access([&](const Reference& load, const format::Access& loaded) {
    const bool is_needed = slice.needed.contains(load.statement);
    if (load.is_write || !(is_needed || loaded.is_trusted)) return;
    loop.for_each_access([&](const Reference& store, const format::Access& stored) {
      // The planner has compared the trusted loads of an array with its own stores.
      const bool may_meet = (is_needed && loaded.array == stored.array) ||
                            are_in_doubt(loop, loaded.array, stored.array);
      if (store.is_write && may_meet &&
          alias_sets_conflict_p(get_alias_set(load.operand), get_alias_set(store.operand)))
        throw Declined{"a store may change " + (load.variable.empty() ? "memory" : load.variable) +
                       ", from which it takes addresses or bounds"};
    });
  });
}

}  // namespace

Slice slice_of(const WholeLoop& loop) {
  Slice slice;
  for (const format::nest::Doubt& doubt : loop.plan.doubts) {
    for (const Index array : {doubt.first, doubt.second})
      slice.spans.try_emplace(array, slice.spans.size());
  }
  if (slice.spans.empty()) return slice;
  if (slice.spans.size() > tbda::threads::most_spans) throw Declined{"it is too large"};
  loop.for_each_access([&](const Reference& reference, const format::Access& access) {
    if (const auto found = slice.spans.find(access.array); found != slice.spans.end())
      slice.watched.insert({reference.statement, {&reference, found->second}});
  });
  Slicer(loop, slice).find();
  require_steady_loads(loop, slice);
  return slice;
}

}  // namespace tbda::plugin::threads
