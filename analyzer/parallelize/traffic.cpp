#include "analyzer/parallelize/traffic.h"

#include <algorithm>
#include <map>

namespace tbda::parallelize {

std::vector<double> bytes_exchanged(const graph::Run& run,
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
      if (std::ranges::any_of(around_outside, is_threaded)) return;
      for (const graph::LoopId id : run.open_loops(run.access(inside).context)) {
        if (std::ranges::count(around_outside, id) == 0) reads[{id, edge.source}] += edge.count;
      }
    };
    cross(edge.sink, edge.source);
    cross(edge.source, edge.sink);
  }
  std::vector<double> bytes(run.program().last_loop_id() + 1);
  for (const auto& [key, count] : reads) {
    const auto [id, write] = key;
    // A value moves once, however often it is read.
    const double values = std::min(count, run.profile().sites[write].executions);
    bytes[id] += values * run.access(write).reference->size;
  }
  return bytes;
}

}  // namespace tbda::parallelize
