#include "analyzer/verdicts/ranking.h"

#include <algorithm>
#include <map>

namespace tbda::analysis {

std::vector<LoopId> most_promising(const Verdicts& verdicts, std::vector<LoopId> loops,
                                   std::size_t count) {
  const graph::Run& run = verdicts.run();
  const auto is_parallel = [&](LoopId id) { return verdicts[id].verdict == Verdict::parallel; };
  const auto covers = [&](LoopId id) {
    return is_parallel(id) && std::ranges::binary_search(loops, id);
  };
  std::map<LoopId, std::uint64_t> worth;
  for (const LoopId id : loops) {
    const graph::LoopFacts& facts = verdicts.facts()[id];
    std::uint64_t uncovered = 0;
    for (const Index index : facts.contexts) {
      const format::Context& context = run.context(index);
      if (std::ranges::none_of(run.open_loops(context.parent), covers)) uncovered += context.work;
    }
    worth[id] = std::min(uncovered, is_parallel(id) ? facts.work : facts.own_work);
  }
  std::erase_if(loops, [&](LoopId id) { return worth[id] == 0; });
  std::ranges::stable_sort(loops, std::greater(), [&](LoopId id) { return worth[id]; });
  loops.resize(std::min(loops.size(), count));
  return loops;
}

}  // namespace tbda::analysis
