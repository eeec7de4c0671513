// A loop is parallel if no two of its iterations touch one element and one of them writes it. That
// needs no dataflow analysis, and most loops fail on their text alone, before isl is asked.
#include "polyhedral/proof/proof.h"

#include <algorithm>

#include "polyhedral/dependences/dataflow.h"

namespace tbda::polyhedral {
namespace {

/// What is left for isl: edges, or pairs of sites in any order, whose ends must never meet.
using Obligations = std::vector<StaticEdge>;

bool overlaps(const Structure& structure, Index a, Index b) {
  const format::Array& array = structure.region().arrays[structure.sites()[a].access->array];
  return std::ranges::binary_search(array.overlaps, structure.sites()[b].access->array);
}

bool share_array(const Structure& structure, Index a, Index b) {
  return structure.sites()[a].access->array == structure.sites()[b].access->array;
}

class LoopText {
 public:
  LoopText(const Structure& structure, Index loop)
      : structure_(structure), function_(structure.function()), loop_(loop) {
    for (Index site = 0; site < structure.sites().size(); ++site) {
      const Site& found = structure.sites()[site];
      if (found.reference != nullptr && holds(found.reference->place.loop)) sites_.push_back(site);
    }
  }

  /// Nothing if there can be no proof.
  std::optional<Obligations> obligations() const {
    if (!is_counted() || !is_modelled_whole()) return std::nullopt;
    Obligations edges;
    for (const Index sink : sites_) {
      if (site(sink).is_scalar()) {
        if (!is_harmless_register(sink)) return std::nullopt;
      } else if (!is_local(sink) && !add_edges_to(sink, edges)) {
        return std::nullopt;
      }
    }
    return edges;
  }

 private:
  const Site& site(Index index) const { return structure_.sites()[index]; }

  bool holds(Index inner) const {
    while (inner != none && inner != loop_) inner = function_.loops[inner].parent;
    return inner != none;
  }

  bool is_counted() const {
    const format::LoopShape& shape = function_.loops[loop_].shape;
    return shape.has_counted_test && (!shape.has_breaks || shape.has_counted_breaks);
  }

  /// What leads straight to the end of the program, as a failed assertion does, is in no region.
  bool is_modelled_whole() const {
    const auto is_inside = [&](const auto& item) { return holds(item.place.loop); };
    return std::ranges::none_of(function_.calls, is_inside) &&
           std::ranges::count_if(function_.references, is_inside) == std::ssize(sites_);
  }

  /// It is an accumulator, or else it reads no value that another iteration writes or replaces.
  bool is_harmless_register(Index read) const {
    const format::Reference& reference = *site(read).reference;
    const std::vector<format::Accumulator>& sums = function_.loops[loop_].shape.accumulators;
    if (reference.is_write ||
        std::ranges::count(sums, reference.slot, &format::Accumulator::slot) > 0) {
      return true;
    }
    bool is_written = false;
    for (const Index write : sites_) {
      if (!site(write).is_write() || !share_array(structure_, write, read)) continue;
      if (site(write).reference->is_step && site(write).reference->place.loop == loop_) continue;
      if (write < read && structure_.dominates(site(write).block, site(read).block)) return true;
      is_written = true;
    }
    return !is_written;
  }

  /// Whether its variable begins and ends its life within an iteration.
  bool is_local(Index access) const {
    return holds(site(access).reference->role.scope) &&
           std::ranges::any_of(structure_.sites(), [&](const Site& end) {
             return end.reference == nullptr && end.access->array == site(access).access->array &&
                    holds(structure_.region().blocks[end.block].loop);
           });
  }

  /// Whether the loop does nothing to the site's array but to update it with one operator.
  bool is_reduction(Index update) const {
    const std::optional<format::Operator> operation = site(update).reference->role.update;
    return operation && std::ranges::all_of(sites_, [&](Index other) {
             return !share_array(structure_, update, other) ||
                    (site(other).reference->role.update == operation &&
                     site(other).reference->size == site(update).reference->size);
           });
  }

  /// False if one needs only that two bases overlap.
  bool add_edges_to(Index sink, Obligations& edges) const {
    const bool is_reduced = is_reduction(sink);
    for (const Index source : sites_) {
      const bool may_overlap = overlaps(structure_, source, sink);
      if (!may_overlap && (is_reduced || !share_array(structure_, source, sink))) continue;
      if (may_overlap && (site(source).is_write() || site(sink).is_write())) return false;
      for (const StaticEdge& edge : candidate_edges(structure_, source, sink)) {
        if (edge.carrier == loop_) edges.push_back(edge);
      }
    }
    return true;
  }

  const Structure& structure_;
  const format::Function& function_;
  Index loop_;
  std::vector<Index> sites_;
};

/// The writes that the model has taken to miss a load, each with that load. Nothing if one may hit.
std::optional<Obligations> trusted_pairs(const Structure& structure) {
  Obligations pairs;
  for (Index load = 0; load < structure.sites().size(); ++load) {
    for (Index write = 0; write < structure.sites().size(); ++write) {
      if (!structure.sites()[write].is_write() || !structure.betrays(write, load)) continue;
      if (overlaps(structure, write, load)) return std::nullopt;
      if (share_array(structure, write, load)) pairs.push_back({write, load});
    }
  }
  return pairs;
}

isl::map meetings(const Scop& scop, const StaticEdge& edge) {
  return scop.footprint(edge.source)
      .elements.apply_range(scop.footprint(edge.sink).elements.reverse())
      .intersect_params(scop.symbols().type_ranges());
}

}  // namespace

std::set<Index> prove_parallel(const format::Function& function, Index region,
                               const std::set<Index>& loops) {
  const Structure structure(function, region);
  std::map<Index, Obligations> open;
  for (const Index loop : loops) {
    if (auto edges = LoopText(structure, loop).obligations()) open[loop] = std::move(*edges);
  }
  const std::optional<Obligations> trusted = open.empty() ? std::nullopt : trusted_pairs(structure);
  if (!trusted) return {};

  Workspace workspace;
  std::optional<Scop> scop;
  bool is_sound = false;
  const auto build = [&] {
    scop.emplace(workspace.ctx(), structure, Doubts{.everything = true});
    is_sound = std::ranges::all_of(
        *trusted, [&](const StaticEdge& pair) { return meetings(*scop, pair).is_empty(); });
  };
  if (!workspace.within(step_budget, build) || !is_sound) return {};

  std::set<Index> proved;
  for (const auto& entry : open) {
    bool holds = false;
    const auto discharge = [&] {
      holds = std::ranges::all_of(entry.second, [&](const StaticEdge& edge) {
        return meetings(*scop, edge).is_disjoint(possible_pairs(*scop, edge));
      });
    };
    if (workspace.within(step_budget, discharge) && holds) proved.insert(entry.first);
  }
  return proved;
}

}  // namespace tbda::polyhedral
