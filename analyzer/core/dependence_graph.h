// The dynamic dependence graph of a view.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/core/view.h"

namespace tbda::graph {

using NodeId = std::uint32_t;

/// An access in one context or, in a folded view, an access or a call in all contexts of the view.
struct Node {
  Index site = 0;  // the access, or one of those that fold into the call
  std::optional<Frame> call;
  Index function = 0;  // where the node is written
  Index loop = none;   // the innermost around it in that function
};

/// A share that is known to lie between two bounds.
struct Bounds {
  double low = 0;
  double high = 0;
};

struct Edge {
  NodeId source = 0;
  NodeId sink = 0;
  std::string_view variable;      // empty if the source has no name for it
  std::string storage;            // likewise; the whole access path
  std::span<const LoopId> loops;  // those of the entries of its vectors
  std::optional<LoopId> carrier;
  const format::Edge* pairs = nullptr;          // its kind, count and distances
  std::optional<double> probability;            // none in a folded view
  std::optional<Bounds> iteration_probability;  // if it is carried; exact unless folded
};

/// Its nodes are the ends of its edges. Both are in the order of the source.
class DependenceGraph {
 public:
  /// The run must outlive the graph.
  DependenceGraph(const Run& run, const Scope& scope);
  ~DependenceGraph();

  std::size_t node_count() const;
  std::size_t edge_count() const;
  const Node& node(NodeId id) const;
  void for_each_edge(const std::function<void(const Edge&)>& visit) const;

  /// For each node, the number of its strongly connected component. An edge whose ends have the
  /// same number lies on a cycle.
  std::vector<std::uint32_t> components() const;

 private:
  struct Storage;  // Boost.Graph is slow to compile, so it stays out of this header
  std::unique_ptr<Storage> storage_;
};

}  // namespace tbda::graph
