#include "analyzer/page/page_analysis.h"

#include <algorithm>

namespace tbda::report {
namespace {

using graph::LoopId;

constexpr std::size_t most_analysed_loops = 500;

/// Ascending.
std::vector<LoopId> worth_analysing(const Page& page, std::vector<LoopId> loops) {
  if (!page.analyses_all_loops && loops.size() > most_analysed_loops) {
    const graph::LoopTable facts(page.run);
    std::ranges::stable_sort(loops, std::greater(), [&](LoopId id) { return facts[id].work; });
    loops.resize(most_analysed_loops);
  }
  std::ranges::sort(loops);
  return loops;
}

/// What is said of the whole program rests on its hottest loops, even if a filter hides them.
analysis::Verdicts verdicts_for(const Page& page, const std::vector<LoopId>& analysed) {
  const std::vector<LoopId> hottest = worth_analysing(page, page.run.program().listed_loops());
  return analysis::Verdicts(page.run, page.threshold, [&](LoopId id) {
    return std::ranges::binary_search(analysed, id) || std::ranges::binary_search(hottest, id);
  });
}

}  // namespace

PageAnalysis::PageAnalysis(const Page& page)
    : analysed_(worth_analysing(page, page.scope.loops())),
      verdicts_(verdicts_for(page, analysed_)),
      study_(verdicts_, {}) {
  if (page.run.profile().pairs == format::Pairs::direct)
    comparison_ = analysis::compare(page.run, page.scope.view(), analysed_);
}

}  // namespace tbda::report
