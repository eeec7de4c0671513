// The dependences within each loop, between lines of the source and over all calling contexts.
#pragma once

#include <map>
#include <vector>

#include "analyzer/core/view.h"

namespace tbda::analysis {

struct LineEdge {
  const format::Edge* sample = nullptr;  // the heaviest of those that it stands for
  std::uint64_t count = 0;
};

struct LoopEdges {
  /// Those that the loop carries, then those within one iteration and no inner loop. The heaviest
  /// first.
  std::vector<LineEdge> edges;
  /// Carried pairs by their distance in iterations of the loop, as far as the profile lists them.
  std::map<std::int64_t, std::uint64_t> distances;
  std::uint64_t unlisted_pairs = 0;
};

std::map<graph::LoopId, LoopEdges> edges_by_loop(const graph::Run& run, const graph::Scope& scope);

}  // namespace tbda::analysis
