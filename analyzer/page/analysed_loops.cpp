#include "analyzer/page/analysed_loops.h"

#include <algorithm>

#include "analyzer/core/loop_facts.h"

namespace tbda::report {

AnalysedLoops::AnalysedLoops(const graph::Run& run, const graph::Scope& scope)
    : chosen_(std::in_place) {
  constexpr std::size_t most_loops = 400;
  const graph::LoopTable facts(run);
  for (std::vector<graph::LoopId> loops : {scope.loops(), run.program().listed_loops()}) {
    std::ranges::stable_sort(loops, std::greater(), [&](auto id) { return facts[id].work; });
    loops.resize(std::min(loops.size(), most_loops));
    chosen_->insert(loops.begin(), loops.end());
  }
}

}  // namespace tbda::report
