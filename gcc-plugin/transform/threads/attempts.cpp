#include "gcc-plugin/transform/threads/attempts.h"

#include "gcc-plugin/analysis/model/regions.h"
#include "gcc-plugin/transform/inlining.h"
#include "gcc-plugin/transform/schedule/attempt.h"
#include "gcc-plugin/transform/schedule/declined.h"
#include "gcc-plugin/transform/schedule/generator.h"
#include "gcc-plugin/transform/threads/dispatch.h"

namespace tbda::plugin::threads {
namespace {

using schedule::Declined;

// In the profile:
constexpr double least_shared_iterations = 7;  // one that had fewer goes over components
constexpr double least_shared_work = 200;      // of an invocation; less would feel the test

constexpr double gain_beyond_threads = 2;
constexpr int deepest_inlining = 6;

}  // namespace

std::optional<Change> WholeLoopAttempts::attempt(const LoopTree& tree, Index index) {
  WeighedLoop& weighed = hot_[tree[index].natural];
  try {
    WholeLoop loop = examine(tree, index);
    const std::optional<double> work = work_of_iteration(weighed);
    if (!loop.effects.calls_to_inline.empty())
      return inlining(loop.effects.calls_to_inline, loop.natural->num);
    prove(loop, tree, index, work);
    const Slice slice = slice_of(loop);
    if (hot_.has_profile() && holds_better_nest(tree, index))
      throw Declined{"a nest within it gains more by a new schedule"};
    weighed.is_settled = true;
    std::string tests = loop.plan.tests;
    if (!slice.spans.empty())
      tests += (tests.empty() ? "" : ", ") + std::string("addresses inspected");
    weighed.remark(MSG_OPTIMIZED_LOCATIONS,
                   "loop on threads; run-time tests: " + (tests.empty() ? "none" : tests));
    loop.nest.location = weighed.location;
    basic_block start = add_dispatch(loop, slice, weighed.location);
    return [start] { schedule::finish_new_code(start, true); };
  } catch (const Declined& declined) {
    weighed.remark(MSG_MISSED_OPTIMIZATION, "loop not on threads, because " + declined.reason);
    return std::nullopt;
  }
}

/// Throws `Declined` unless the profile promises a gain by threads.
std::optional<double> WholeLoopAttempts::work_of_iteration(const WeighedLoop& loop) const {
  if (!hot_.has_profile()) return std::nullopt;
  if (loop.seen == nullptr || loop.mean_iterations < least_shared_iterations ||
      loop.seen->work < least_shared_work * loop.seen->invocations)
    throw Declined{"it was short in the profile"};
  if (loop.seen->conflicts + loop.seen->updates > 0)
    throw Declined{"its iterations depended on each other in the profile"};
  return 1.0 * loop.seen->work / loop.seen->iterations;
}

/// The model knows no calls.
Change WholeLoopAttempts::inlining(const std::vector<gcall*>& calls, int loop) {
  if (++inlinings_[loop] > deepest_inlining) throw Declined{"its calls are nested too deeply"};
  for (gcall* call : calls) {
    if (!can_inline(call))
      throw Declined{"it " + obstacle_of(call) + ", which reaches memory and cannot be inlined"};
  }
  return [=, this] {
    const int first_new = number_of_loops(cfun);
    inline_calls(cgraph_node::get(current_function_decl),
                 [&](gcall* call, cgraph_node*) { return std::ranges::count(calls, call) > 0; });
    cleanup_tree_cfg(TODO_update_ssa);
    update_ssa(TODO_update_ssa);
    execute_update_addresses_taken();
    cgraph_edge::rebuild_edges();
    hot_.weigh_from(first_new);
  };
}

bool WholeLoopAttempts::holds_better_nest(const LoopTree& tree, Index parent) const {
  for (Index loop = 0; loop < tree.loops().size(); ++loop) {
    if (tree.parent(loop) != parent || tree[loop].natural->inner == nullptr ||
        !hot_.is_open(tree[loop].natural))
      continue;
    const std::optional<double> gain = schedule::gain_of_schedule(tree, loop, hot_);
    if (gain ? *gain > gain_beyond_threads : holds_better_nest(tree, loop)) return true;
  }
  return false;
}

}  // namespace tbda::plugin::threads
