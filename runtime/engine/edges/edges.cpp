#include "runtime/engine/edges/edges.h"

#include <utility>

namespace tbda::engine {
namespace {

bool is_write(const format::Profile& profile, Index site_index) {
  const format::Site& site = profile.sites[site_index];
  const Index function = profile.contexts[site.context].function;
  return profile.functions[function].references[site.reference].is_write;
}

Index id_of(const Context* context) { return context != nullptr ? context->id : none; }

}  // namespace

void Edge::count_iteration(const OpenLoop& carrier) {
  if (carrier.recursion == 0) return count_iteration(carrier.iteration_serial);
  if (carrier.recursion > latest_recursive_iterations.size()) {
    latest_recursive_iterations.resize(carrier.recursion);
  }
  std::uint64_t& latest = latest_recursive_iterations[carrier.recursion - 1];
  carrier_iterations += latest != carrier.iteration_serial ? 1 : 0;
  latest = carrier.iteration_serial;
}

Edge& Edges::add(const Edge::Key& key, const Relation& relation) {
  if (4 * edges_.size() > table_.size()) {
    table_.assign(2 * table_.size(), nullptr);
    --shift_;
    for (Edge& edge : edges_) slot(edge.key) = &edge;
  }
  Edge edge;
  edge.key = key;
  if (relation.carrier != nullptr) edge.distances = Distances(relation.distance);
  const auto sink = static_cast<Index>(key.sites);
  if (sink >= latest_by_sink_.size()) latest_by_sink_.resize(sink + 1);
  edge.earlier_of_sink = latest_by_sink_[sink];
  return *(slot(key) = latest_by_sink_[sink] = &edges_.emplace_back(std::move(edge)));
}

void Edges::store(format::Profile& profile) const {
  using format::Dependence;
  for (const Edge& counted : edges_) {
    format::Edge& edge = profile.edges.emplace_back();
    edge.source = (counted.key.sites >> 32) - 1;
    edge.sink = static_cast<Index>(counted.key.sites) - 1;
    edge.kind = !is_write(profile, edge.sink)    ? Dependence::flow
                : is_write(profile, edge.source) ? Dependence::output
                                                 : Dependence::anti;
    edge.shared = id_of(counted.key.shared);
    edge.carrier = id_of(counted.key.carrier);
    edge.count = counted.count;
    edge.sink_executions = counted.count - counted.further_pairs;
    edge.carrier_iterations = counted.carrier_iterations;
    edge.region_count = counted.region_count;
    Distances(counted.distances)
        .store(edge, edge.shared != none ? counted.key.shared->loop_depth : 0);
  }
}

}  // namespace tbda::engine
