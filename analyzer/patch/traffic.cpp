#include "analyzer/patch/traffic.h"

#include <algorithm>
#include <map>

namespace tbda::parallelize {
namespace {

constexpr double most_steady_count = 2;   // against the mean
constexpr double most_like_counts = 1.5;  // of two means

/// Loops over the elements of a mesh and over their points have different counts, and still give
/// a thread the same part. The passes of an FFT do not, and their counts keep changing.
bool divide_alike(const graph::LoopFacts& one, const graph::LoopFacts& other) {
  const auto mean = [](const graph::LoopFacts& loop) {
    return 1.0 * loop.iterations / std::max<std::uint64_t>(loop.invocations, 1);
  };
  const auto is_steady = [&](const graph::LoopFacts& loop) {
    return loop.most_iterations <= most_steady_count * mean(loop);
  };
  return (is_steady(one) && is_steady(other)) ||
         std::max(mean(one), mean(other)) <= most_like_counts * std::min(mean(one), mean(other));
}

/// By site: the writes that their own loop does not replace, as it does the steps of a sum.
std::vector<std::uint64_t> lasting_values(const format::Profile& profile) {
  std::vector<std::uint64_t> values;
  values.reserve(profile.sites.size());
  for (const format::Site& site : profile.sites) values.push_back(site.executions);
  for (const format::Edge& edge : profile.edges) {
    const format::Index loop = profile.sites[edge.source].context;
    const format::Index replacer = edge.carrier == format::none ? edge.shared : edge.carrier;
    if (edge.kind == format::Dependence::output && replacer == loop)
      values[edge.source] -= std::min(edge.count, values[edge.source]);
  }
  return values;
}

}  // namespace

std::vector<double> bytes_exchanged(const graph::Run& run, const graph::LoopTable& facts,
                                    const std::vector<graph::LoopId>& threaded) {
  const auto is_threaded = [&](graph::LoopId id) {
    return std::ranges::binary_search(threaded, id);
  };
  // By loop and writing site.
  std::map<std::pair<graph::LoopId, format::Index>, std::uint64_t> reads;
  for (const format::Edge& edge : run.profile().edges) {
    if (edge.kind != format::Dependence::flow) continue;
    const auto cross = [&](format::Index inside, format::Index outside) {
      const auto around_outside = run.open_loops(run.access(outside).context);
      const auto team = std::ranges::find_if(around_outside, is_threaded);
      for (const graph::LoopId id : run.open_loops(run.access(inside).context)) {
        const bool stays = team != around_outside.end() && divide_alike(facts[id], facts[*team]);
        if (!stays && std::ranges::count(around_outside, id) == 0)
          reads[{id, edge.source}] += edge.count;
      }
    };
    cross(edge.sink, edge.source);
    cross(edge.source, edge.sink);
  }
  const std::vector<std::uint64_t> lasting = lasting_values(run.profile());
  std::vector<double> bytes(run.program().last_loop_id() + 1);
  for (const auto& [key, count] : reads) {
    const auto [id, write] = key;
    // A value moves once, however often it is read.
    const double values = std::min(count, lasting[write]);
    bytes[id] += values * run.access(write).reference->size;
  }
  return bytes;
}

}  // namespace tbda::parallelize
