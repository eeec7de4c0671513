#include "analyzer/verdicts/nesting.h"

#include <algorithm>
#include <map>

namespace tbda::analysis {

bool can_use_threads(const Verdicts& verdicts, LoopId id) {
  return verdicts[id].verdict == Verdict::parallel && verdicts.facts()[id].most_iterations > 1;
}

ParallelWithin parallel_within(const Verdicts& verdicts, LoopId id) {
  const graph::Run& run = verdicts.run();
  std::map<LoopId, std::uint64_t> work;
  for (std::vector<Index> pending = verdicts.facts()[id].contexts; !pending.empty();) {
    const Index outer = pending.back();
    pending.pop_back();
    for (const Index context : verdicts.facts().inner_contexts(outer)) {
      const LoopId inner = run.open_loops(context).back();
      if (inner == id) continue;  // it is pending already
      if (can_use_threads(verdicts, inner) && !run.program().loop(inner).position.is_system()) {
        work[inner] += run.context(context).work;
      } else {
        pending.push_back(context);
      }
    }
  }
  ParallelWithin within;
  for (const auto& [inner, amount] : work) {
    within.loops.push_back(inner);
    within.share += graph::share(amount, verdicts.facts()[id].work);
  }
  std::ranges::stable_sort(within.loops, std::greater(), [&](LoopId inner) { return work[inner]; });
  return within;
}

std::optional<LoopId> loop_around(const Verdicts& verdicts, LoopId id,
                                  const std::function<bool(LoopId)>& test) {
  const graph::Run& run = verdicts.run();
  std::optional<LoopId> around;
  for (const Index context : verdicts.facts()[id].contexts) {
    const std::span<const LoopId> open = run.open_loops(run.context(context).parent);
    const auto found = std::ranges::find_if(open, test);
    if (found == open.end()) return std::nullopt;
    if (!around) around = *found;
  }
  return around;
}

const Conflict* state_between_steps(const Verdicts& verdicts, LoopId id) {
  // Each iteration of a loop that passes on less could well be one element's.
  constexpr std::uint64_t least_values = 8;
  const graph::Run& run = verdicts.run();
  const std::uint64_t iterations = verdicts.facts()[id].iterations;
  const Conflict* largest = nullptr;
  for (const Conflict& conflict : verdicts[id].conflicts) {
    const format::Edge* edge = conflict.edge;
    if (edge == nullptr || edge->kind != format::Dependence::flow ||
        carried_distance(run, *edge) != 1 || 2 * conflict.iterations < iterations ||
        edge->count < least_values * conflict.iterations)
      continue;
    // A scalar that an inner loop reads again and again is still one value.
    const std::uint64_t writes = run.profile().sites[edge->source].executions;
    if (writes < least_values * conflict.iterations) continue;
    if (largest == nullptr || edge->count > largest->edge->count) largest = &conflict;
  }
  return largest != nullptr && parallel_within(verdicts, id).holds_most() ? largest : nullptr;
}

}  // namespace tbda::analysis
