#include "analyzer/page/line_edges.h"

#include <algorithm>

#include "analyzer/core/storage_names.h"

namespace tbda::analysis {
namespace {

bool is_carried(const format::Edge& edge) { return edge.carrier != format::none; }

void add_distances(const format::Edge& edge, std::size_t entry, LoopEdges& loop) {
  if (edge.minimum[entry] == edge.maximum[entry]) {
    loop.distances[edge.minimum[entry]] += edge.count;
    return;
  }
  loop.unlisted_pairs += edge.count;
  for (const format::Distance& distance : edge.distances) {
    loop.distances[distance.vector[entry]] += distance.count;
    loop.unlisted_pairs -= distance.count;
  }
}

}  // namespace

std::map<graph::LoopId, LoopEdges> edges_by_loop(const graph::Run& run, const graph::Scope& scope) {
  const auto line_of = [&](format::Index site) {
    const graph::Access& access = run.access(site);
    return std::tuple(access.position.line, std::string_view(access.position.file->path),
                      graph::storage_of(*access.function, *access.reference));
  };
  using Line = decltype(line_of(0));
  std::map<std::tuple<graph::LoopId, bool, format::Dependence, Line, Line>, LineEdge> merged;
  std::map<graph::LoopId, LoopEdges> loops;
  for (const format::Edge& edge : run.profile().edges) {
    const std::optional<graph::LoopId> id =
        run.loop_at(is_carried(edge) ? edge.carrier : edge.shared);
    if (!id || !scope.holds(edge)) continue;
    LineEdge& line =
        merged[{*id, is_carried(edge), edge.kind, line_of(edge.source), line_of(edge.sink)}];
    if (line.sample == nullptr || line.sample->count < edge.count) line.sample = &edge;
    line.count += edge.count;
    if (is_carried(edge)) add_distances(edge, run.open_loops(edge.carrier).size() - 1, loops[*id]);
  }
  for (const auto& [key, line] : merged) loops[std::get<0>(key)].edges.push_back(line);
  for (auto& [id, loop] : loops) {
    std::ranges::stable_sort(loop.edges, std::greater(), [](const LineEdge& line) {
      return std::pair(is_carried(*line.sample), line.count);
    });
  }
  return loops;
}

}  // namespace tbda::analysis
