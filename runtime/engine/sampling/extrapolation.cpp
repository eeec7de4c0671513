#include "runtime/engine/sampling/extrapolation.h"

#include <algorithm>

#include "runtime/engine/sampling/coverage.h"

namespace tbda::engine {
namespace {

void scale(std::uint64_t& count, double factor) {
  // The runtime links no library of mathematics, which `llround` would need.
  count = (static_cast<std::uint64_t>(2 * static_cast<double>(count) * factor) + 1) / 2;
}

double ratio(std::uint64_t all, std::uint64_t seen) {
  return std::max(static_cast<double>(all) / static_cast<double>(std::max<std::uint64_t>(seen, 1)),
                  1.0);
}

void scale_pairs(format::Edge& edge, double factor) {
  std::uint64_t unlisted = edge.count;
  edge.count = 0;
  for (format::Distance& distance : edge.distances) {
    unlisted -= distance.count;
    scale(distance.count, factor);
    edge.count += distance.count;
  }
  scale(unlisted, factor);
  edge.count += unlisted;
  for (std::uint64_t* part : {&edge.sink_executions, &edge.region_count}) {
    scale(*part, factor);
    *part = std::min(*part, edge.count);
  }
}

}  // namespace

std::vector<Coverage> store_coverage(const Contexts& contexts, const Timeline& timeline,
                                     format::Profile& profile) {
  std::vector<Coverage> coverage;
  for (const Context& context : contexts.all()) coverage.push_back(context.coverage);
  for (Level level = 1; level <= timeline.depth(); ++level) {
    const OpenLoop& loop = timeline.loop(level);
    count_window(coverage[loop.context_id], loop, loop.iteration + 1, false);
  }
  for (Index index = 0; format::Context & context : profile.contexts) {
    const Coverage& own = coverage[index++];
    context.unwatched = context.iterations - std::min(own.whole, context.iterations);
    context.longest_window = own.longest_window;
  }
  return coverage;
}

void extrapolate(const std::vector<Coverage>& coverage, format::Profile& profile) {
  std::vector<double> factors;
  for (Index index = 0; const format::Context& context : profile.contexts) {
    const std::uint64_t runs = context.is_loop() ? context.iterations : context.invocations;
    factors.push_back(ratio(runs, coverage[index++].started));
  }

  std::vector<std::uint64_t> accesses(profile.contexts.size());
  for (format::Site& site : profile.sites) {
    scale(site.executions, factors[site.context]);
    accesses[site.context] += site.executions;
  }
  for (format::Edge& edge : profile.edges) {
    double factor = factors[profile.sites[edge.sink].context];
    if (edge.carrier != none) {
      // A window that holds only a part of an iteration or of the one before may miss the edge. It
      // must not make the edge look rare.
      const std::uint64_t could_show =
          std::max(coverage[edge.carrier].preceded, edge.carrier_iterations);
      scale(edge.carrier_iterations, ratio(profile.contexts[edge.carrier].iterations, could_show));
      factor = std::max(factor, ratio(edge.carrier_iterations, edge.count));
    }
    scale_pairs(edge, factor);
    edge.carrier_iterations = std::min(edge.carrier_iterations, edge.count);
  }
  for (Index index = profile.contexts.size(); index-- > 0;) {
    format::Context& context = profile.contexts[index];
    (context.parent != none ? accesses[context.parent] : profile.work) += accesses[index];
    if (!context.is_loop()) continue;
    const auto steps = static_cast<double>(std::max<std::uint64_t>(context.work, 1));
    context.work += accesses[index];
    scale(context.longest_iterations, static_cast<double>(context.work) / steps);
  }
}

}  // namespace tbda::engine
