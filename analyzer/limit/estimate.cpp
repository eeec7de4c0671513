#include "analyzer/limit/estimate.h"

#include <algorithm>
#include <cmath>

#include "analyzer/core/frequency.h"

namespace tbda::limit {
namespace {

/// A longer invocation is taken as several.
constexpr std::uint64_t most_simulated = 1 << 22;
constexpr std::uint64_t brief_iterations_per_core = 128;

struct Pattern {
  std::uint32_t constraint;
  std::uint64_t distance;
  double frequency;
  double lag;  // how far a source lies behind its sink, in iterations, were both started together
};

/// A source is taken to end its iteration and a sink to start it, unless the edge says how far
/// apart they lie in an inner loop that runs once an iteration.
double lag_of(const graph::Run& run, const format::Edge& edge) {
  const std::size_t depth = run.open_loops(edge.carrier).size();
  if (edge.minimum.size() == depth) return 1;
  format::Index inner = edge.shared;
  while (run.open_loops(run.context(inner).parent).size() > depth)
    inner = run.context(inner).parent;
  const format::Context& loop = run.context(inner);
  const double inner_share = graph::share(loop.work, run.context(edge.carrier).work);
  const double steps =
      (1.0 - edge.minimum[depth]) / std::max<std::uint64_t>(loop.most_iterations, 1);
  return std::min(1.0, steps * inner_share);
}

std::vector<Pattern> patterns_in(const analysis::Verdicts& verdicts, format::Index context,
                                 const Tally& tally) {
  const graph::Run& run = verdicts.run();
  const format::Context& counts = run.context(context);
  std::vector<Pattern> patterns;
  for (std::uint32_t index = 0; index < tally.hazards().size(); ++index) {
    const Hazard& hazard = tally.hazards()[index];
    if (tally.constraints()[index].is_chain) continue;
    if (hazard.first().edge == nullptr) {
      patterns.push_back({index, 1, hazard.probability, 1});
      continue;
    }
    for (const analysis::Conflict* conflict : hazard.conflicts) {
      const format::Edge& edge = *conflict->edge;
      if (edge.carrier != context) continue;
      const std::uint64_t distance =
          std::max<std::int64_t>(analysis::carried_distance(run, edge), 1);
      const std::uint64_t too_early = std::min(counts.iterations, distance * counts.invocations);
      const std::uint64_t candidates =
          std::max(counts.iterations - too_early, conflict->iterations);
      patterns.push_back(
          {index, distance, graph::share(conflict->iterations, candidates), lag_of(run, edge)});
    }
  }
  return patterns;
}

/// Where the longest iteration stands is not known. As the first it delays the others least.
Invocation typical(std::uint64_t iterations, double work, double longest,
                   const std::vector<Pattern>& patterns) {
  const double first = iterations > 1 ? std::clamp(longest, work / iterations, work) : work;
  const double other = (work - first) / std::max<std::uint64_t>(iterations - 1, 1);
  Invocation invocation;
  std::vector<double>& starts = invocation.starts;
  for (std::uint64_t sink = 0; sink < iterations; ++sink) {
    starts.push_back(first + sink * other);
    for (const auto& [constraint, distance, frequency, lag] : patterns) {
      if (sink < distance) continue;
      const std::uint64_t source = sink - distance;
      const auto so_far = [&, share = frequency](std::uint64_t count) {
        return static_cast<std::uint64_t>(std::llround(count * share));
      };
      if (so_far(source + 1) == so_far(source)) continue;
      const double source_time = starts[source] + lag * (starts[source + 1] - starts[source]);
      invocation.pairs.push_back(
          {constraint, source, sink, starts[sink] - source_time, starts[sink]});
    }
  }
  return invocation;
}

}  // namespace

void estimate(const analysis::Verdicts& verdicts, graph::LoopId id, Tally& tally) {
  const graph::Run& run = verdicts.run();
  for (const format::Index context : verdicts.facts()[id].contexts) {
    const format::Context& counts = run.context(context);
    if (counts.invocations == 0) continue;
    const std::vector<Pattern> patterns = patterns_in(verdicts, context, tally);
    const std::uint64_t mean = (counts.iterations + counts.invocations / 2) / counts.invocations;
    std::uint64_t most = most_simulated / (1 + patterns.size());
    if (tally.settings().is_brief)
      most = std::min(most, brief_iterations_per_core * tally.settings().cores);
    const std::uint64_t iterations = std::max<std::uint64_t>(std::min(mean, most), 1);
    const double weight =
        counts.invocations * std::max(1.0, static_cast<double>(mean) / iterations);
    const double longest = counts.longest_iterations / weight;
    tally.add(typical(iterations, counts.work / weight, longest, patterns), weight);
  }
}

}  // namespace tbda::limit
