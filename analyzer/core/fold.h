// Folds the accesses of callees into call nodes, and merges the edges that then coincide.
#pragma once

#include <deque>
#include <vector>

#include "analyzer/core/dependence_graph.h"

namespace tbda::graph {

/// The nodes and edges of a view, in no particular order.
struct Parts {
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::deque<format::Edge> merged;  // what folded edges point to
};

Parts fold(const Run& run, const Scope& scope);

}  // namespace tbda::graph
