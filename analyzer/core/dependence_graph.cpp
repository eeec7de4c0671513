#include "analyzer/core/dependence_graph.h"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

#include "analyzer/core/fold.h"
#include "analyzer/core/frequency.h"
#include "analyzer/core/storage_names.h"

namespace tbda::graph {
namespace {

/// A node for each site, and the profile's own edges.
Parts unfolded(const Run& run, const Scope& scope) {
  const format::Profile& profile = run.profile();
  Parts parts;
  for (Index site = 0; site < profile.sites.size(); ++site) {
    const format::Context& context = run.context(profile.sites[site].context);
    parts.nodes.push_back({site, std::nullopt, context.function, context.loop});
  }
  for (const format::Edge& pairs : profile.edges) {
    if (!scope.holds(pairs)) continue;
    Edge& edge = parts.edges.emplace_back();
    edge.source = pairs.source;
    edge.sink = pairs.sink;
    edge.variable = run.variable(pairs);
    edge.storage = storage_of(run, pairs);
    edge.loops = run.open_loops(pairs.shared);
    edge.carrier = run.loop_at(pairs.carrier);
    edge.pairs = &pairs;
    edge.probability = share(pairs.sink_executions, profile.sites[pairs.sink].executions);
    if (edge.carrier) {
      const double exact = share(pairs.carrier_iterations, run.context(pairs.carrier).iterations);
      edge.iteration_probability = {exact, exact};
    }
  }
  return parts;
}

/// The nodes that have an edge, in the order of the source.
std::vector<NodeId> connected_nodes(const Run& run, const Parts& parts) {
  std::vector<bool> is_end(parts.nodes.size());
  for (const Edge& edge : parts.edges) is_end[edge.source] = is_end[edge.sink] = true;
  std::vector<NodeId> order;
  for (NodeId id = 0; id < parts.nodes.size(); ++id) {
    if (is_end[id]) order.push_back(id);
  }
  std::ranges::stable_sort(order, {}, [&](NodeId id) {
    const Node& node = parts.nodes[id];
    const Access& access = run.access(node.site);
    const Position at = node.call ? node.call->position.value_or(access.position) : access.position;
    return std::tuple(std::string_view(at.file->path), at.line, at.column, access.id);
  });
  return order;
}

}  // namespace

struct DependenceGraph::Storage {
  boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, Node, Edge> graph;
  std::deque<format::Edge> merged;
};

DependenceGraph::DependenceGraph(const Run& run, const Scope& scope)
    : storage_(std::make_unique<Storage>()) {
  Parts parts = scope.view().folds_calls ? fold(run, scope) : unfolded(run, scope);
  storage_->merged = std::move(parts.merged);

  std::vector<NodeId> vertices(parts.nodes.size());
  for (const NodeId id : connected_nodes(run, parts)) {
    vertices[id] = static_cast<NodeId>(boost::add_vertex(parts.nodes[id], storage_->graph));
  }
  for (Edge& edge : parts.edges) {
    edge.source = vertices[edge.source];
    edge.sink = vertices[edge.sink];
  }
  std::ranges::stable_sort(parts.edges, {}, [](const Edge& edge) {
    return std::tuple(edge.source, edge.sink, edge.pairs->kind, edge.carrier);
  });
  for (const Edge& edge : parts.edges) {
    boost::add_edge(edge.source, edge.sink, edge, storage_->graph);
  }
}

DependenceGraph::~DependenceGraph() = default;

std::size_t DependenceGraph::node_count() const { return boost::num_vertices(storage_->graph); }

std::size_t DependenceGraph::edge_count() const { return boost::num_edges(storage_->graph); }

const Node& DependenceGraph::node(NodeId id) const { return storage_->graph[id]; }

void DependenceGraph::for_each_edge(const std::function<void(const Edge&)>& visit) const {
  const auto& graph = storage_->graph;
  for (NodeId source = 0; source < node_count(); ++source) {
    for (const auto edge : boost::make_iterator_range(boost::out_edges(source, graph))) {
      visit(graph[edge]);
    }
  }
}

std::vector<std::uint32_t> DependenceGraph::components() const {
  std::vector<std::uint32_t> components(node_count());
  boost::strong_components(storage_->graph, components.data());
  return components;
}

}  // namespace tbda::graph
