#include "analyzer/limit/selection.h"

#include <set>

#include "analyzer/core/frequency.h"

namespace tbda::limit {
namespace {

using format::Index;
using format::none;
using graph::LoopId;

/// Chooses in each context by itself, from the leaves of the tree up.
std::set<LoopId> best_by_context(const analysis::Verdicts& verdicts, const Gains& gains,
                                 double margin) {
  const graph::Run& run = verdicts.run();
  const std::vector<format::Context>& contexts = run.profile().contexts;
  std::vector<double> best(contexts.size());
  std::vector<bool> is_taken(contexts.size());
  for (std::size_t index = contexts.size(); index-- > 0;) {
    if (const auto gain = gains.find(run.loop_at(index).value_or(0)); gain != gains.end()) {
      const double own =
          gain->second * graph::share(contexts[index].work, verdicts.facts()[gain->first].work);
      is_taken[index] = own > 0 && own >= best[index] * (1 - margin);
      if (is_taken[index]) best[index] = own;
    }
    if (contexts[index].parent != none) best[contexts[index].parent] += best[index];
  }
  std::set<LoopId> loops;
  for (Index index = 0; index < contexts.size(); ++index) {
    if (contexts[index].parent != none && is_taken[contexts[index].parent]) {
      is_taken[index] = true;
    } else if (is_taken[index]) {
      loops.insert(run.open_loops(index).back());
    }
  }
  return loops;
}

/// A loop that is taken in one context may lie within another that is taken in the next.
std::set<LoopId> losers(const analysis::Verdicts& verdicts, const std::set<LoopId>& loops,
                        const Gains& gains) {
  std::set<LoopId> lost;
  for (const LoopId inner : loops) {
    for (const Index context : verdicts.facts()[inner].contexts) {
      for (const LoopId outer : verdicts.run().open_loops(context)) {
        if (outer == inner || !loops.contains(outer) || lost.contains(outer) ||
            lost.contains(inner))
          continue;
        lost.insert(gains.at(inner) > gains.at(outer) ? outer : inner);
      }
    }
  }
  return lost;
}

}  // namespace

std::vector<LoopId> select_loops(const analysis::Verdicts& verdicts, Gains gains, double margin) {
  for (;;) {
    const std::set<LoopId> loops = best_by_context(verdicts, gains, margin);
    const std::set<LoopId> lost = losers(verdicts, loops, gains);
    if (lost.empty()) return {loops.begin(), loops.end()};
    for (const LoopId id : lost) gains.erase(id);
  }
}

}  // namespace tbda::limit
