#include "polyhedral/dependences/precedences.h"

#include <algorithm>

#include "polyhedral/dependences/dataflow.h"

namespace tbda::polyhedral {
namespace {

bool may_overlap(const Structure& structure, const Site& a, const Site& b) {
  return std::ranges::binary_search(structure.region().arrays[a.access->array].overlaps,
                                    b.access->array);
}

bool may_betray_a_load(const Structure& structure) {
  return std::ranges::any_of(structure.sites(), [&](const Site& load) {
    return load.access->is_trusted && std::ranges::any_of(structure.sites(), [&](const Site& site) {
             return site.is_write() && may_overlap(structure, load, site);
           });
  });
}

/// Leaves it empty if some assumption cannot be given up.
void build_without_assumptions(std::optional<Scop>& scop, isl::ctx ctx,
                               const Structure& structure) {
  Doubts doubts{.trusted_loads = may_betray_a_load(structure)};
  for (bool has_new_doubts = true; std::exchange(has_new_doubts, false);) {
    for (const Assumption& assumption : scop.emplace(ctx, structure, doubts).assumptions()) {
      if (assumption.wrap != none) has_new_doubts |= doubts.wraps.insert(assumption.wrap).second;
      if (assumption.array != none) has_new_doubts |= doubts.arrays.insert(assumption.array).second;
    }
  }
  if (!scop->assumptions().empty()) scop.reset();
}

/// With the same iterations of the outer `level` loops.
bool may_precede(const Scop& scop, Index source, Index sink, int level) {
  const Structure& structure = scop.structure();
  const Site& from = structure.sites()[source];
  const Site& to = structure.sites()[sink];
  const bool overlaps = may_overlap(structure, from, to);
  if (!overlaps && from.access->array != to.access->array) return false;
  const auto meets = [&](const StaticEdge& edge) {
    if (edge.level < level) return false;
    if (overlaps) return true;
    return !scop.footprint(source)
                .elements.apply_range(scop.footprint(sink).elements.reverse())
                .intersect(possible_pairs(scop, edge))
                .intersect_params(scop.symbols().type_ranges())
                .is_empty();
  };
  return std::ranges::any_of(candidate_edges(structure, source, sink, Purpose::ordering), meets);
}

}  // namespace

std::optional<std::set<Precedence>> find_precedences(
    const format::Function& function, Index loop,
    const std::function<bool(Index, Index)>& is_asked) {
  const auto region = std::ranges::find_if(function.model.regions, [&](const format::Region& one) {
    return std::ranges::count(one.blocks, loop, &format::Block::loop) > 0;
  });
  if (region == function.model.regions.end()) return std::nullopt;
  const Structure structure(function, *region);
  std::vector<Index> sites;
  int level = 0;
  for (Index site = 0; site < structure.sites().size(); ++site) {
    const std::vector<Index>& loops = structure.loops_around(structure.sites()[site].block);
    const auto own = std::ranges::find(loops, loop);
    if (own == loops.end() || structure.sites()[site].reference == nullptr) continue;
    sites.push_back(site);
    level = static_cast<int>(own - loops.begin());
  }

  Workspace workspace;
  std::optional<Scop> scop;
  const auto build = [&] { build_without_assumptions(scop, workspace.ctx(), structure); };
  if (!workspace.within(step_budget, build) || !scop) return std::nullopt;
  std::set<Precedence> found;
  const auto find = [&] {
    for (const Index source : sites) {
      for (const Index sink : sites) {
        const Precedence pair{structure.sites()[source].access->reference,
                              structure.sites()[sink].access->reference};
        if (is_asked(pair.first, pair.second) && may_precede(*scop, source, sink, level)) {
          found.insert(pair);
        }
      }
    }
  };
  return workspace.within(step_budget, find) ? std::optional(found) : std::nullopt;
}

}  // namespace tbda::polyhedral
