#include "polyhedral/dependences/dependences.h"

#include <algorithm>

#include "polyhedral/dependences/dataflow.h"

namespace tbda::polyhedral {
namespace {

class EdgeFinder {
 public:
  EdgeFinder(const Scop& scop, EdgeFilter filter)
      : scop_(scop), structure_(scop.structure()), filter_(std::move(filter)) {}

  void add_dataflow(Index array, Purpose purpose) {
    for (const StaticEdge& edge : find_dataflow(scop_, array, purpose, filter_)) {
      edges_.emplace(key_of(edge), edge);
    }
  }

  /// Bases can overlap at any distance, so any pair in the right order may meet.
  void add_aliases() {
    const std::vector<Site>& sites = structure_.sites();
    for (Index sink = 0; sink < sites.size(); ++sink) {
      const format::Array& array = structure_.region().arrays[sites[sink].access->array];
      for (Index source = 0; source < sites.size(); ++source) {
        if (!std::ranges::binary_search(array.overlaps, sites[source].access->array)) continue;
        for (const StaticEdge& edge : candidate_edges(structure_, source, sink)) {
          if (!filter_(edge) || is_within_one_row(edge)) continue;
          if (const std::optional<isl::map>& pairs = pairs_in_order(edge)) {
            edges_.try_emplace(key_of(edge), edge).first->second.aliased = pairs;
          }
        }
      }
    }
  }

  std::vector<StaticEdge> edges() const {
    std::vector<StaticEdge> edges;
    for (const auto& [key, edge] : edges_) edges.push_back(edge);
    return edges;
  }

 private:
  using Key = std::tuple<Index, Index, int>;
  static Key key_of(const StaticEdge& edge) { return {edge.sink, edge.source, edge.level}; }

  bool is_within_one_row(const StaticEdge& edge) const {
    const format::Access& source = *structure_.sites()[edge.source].access;
    const format::Access& sink = *structure_.sites()[edge.sink].access;
    return source.array == sink.array && source.row == sink.row &&
           std::ranges::all_of(sink.row, [&](Index row) {
             return scop_.evaluator().settled_depth(row) <= edge.level;
           });
  }

  const std::optional<isl::map>& pairs_in_order(const StaticEdge& edge) {
    const auto [found, is_new] = orders_.try_emplace(
        {structure_.sites()[edge.sink].block, structure_.sites()[edge.source].block, edge.level});
    if (is_new) {
      const isl::map pairs = ordered_pairs(scop_, edge);
      if (!pairs.is_empty()) found->second = pairs;
    }
    return found->second;
  }

  const Scop& scop_;
  const Structure& structure_;
  EdgeFilter filter_;
  std::map<Key, StaticEdge> edges_;
  std::map<Key, std::optional<isl::map>> orders_;  // by blocks
};

}  // namespace

isl::map between_statements(const Structure& structure, const StaticEdge& edge) {
  return edge.relation()
      .set_domain_tuple(statement_name(structure.sites()[edge.source].block))
      .set_range_tuple(statement_name(structure.sites()[edge.sink].block));
}

std::optional<std::vector<StaticEdge>> find_edges(Workspace& workspace, const Scop& scop,
                                                  Purpose purpose) {
  EdgeFinder finder(scop, [](const StaticEdge&) { return true; });
  for (Index array = 0; array < scop.structure().region().arrays.size(); ++array) {
    // A step for each kind of dependence.
    if (!workspace.within(3 * step_budget, [&] { finder.add_dataflow(array, purpose); })) {
      return std::nullopt;
    }
  }
  if (!workspace.within(step_budget, [&] { finder.add_aliases(); })) return std::nullopt;
  return finder.edges();
}

std::vector<StaticEdge> find_some_edges(const Scop& scop, const EdgeFilter& filter) {
  EdgeFinder finder(scop, filter);
  for (Index array = 0; array < scop.structure().region().arrays.size(); ++array)
    finder.add_dataflow(array, Purpose::counting);
  finder.add_aliases();
  return finder.edges();
}

}  // namespace tbda::polyhedral
