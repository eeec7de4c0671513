#include "polyhedral/cross_check/analysis.h"

#include <algorithm>

#include "polyhedral/dependences/dataflow.h"

namespace tbda::polyhedral {

Analysis::Analysis(const format::Function& function, const Observation& observation,
                   Unchecked unchecked)
    : structure_(function, function.model.regions[observation.region]) {
  for (Index site = 0; site < structure_.sites().size(); ++site) {
    sites_[structure_.sites()[site].access->reference] = site;
  }
  Doubts doubts;
  check_trusted_loads(observation, doubts);
  const auto build = [&] {
    do {
      scop_.emplace(workspace_.ctx(), structure_, doubts);
      if (observation.run != nullptr) seen_.emplace(*scop_, *observation.run);
    } while (!check_assumptions(unchecked, doubts));
  };
  if (observation.linking) {
    const auto analyse = [&] {
      build();
      edges_ = find_linked_edges(*observation.linking);
    };
    if (!workspace_.within(observation.linking->budget, analyse)) edges_.reset();
  } else if (workspace_.within(step_budget, build)) {
    edges_ = find_edges(workspace_, *scop_);
  }
}

std::vector<StaticEdge> Analysis::find_linked_edges(const Linking& linking) const {
  std::vector<StaticEdge> edges = find_some_edges(*scop_, [&](const StaticEdge& edge) {
    return edge.level <= 1 && linking.lists(name_of(edge));
  });
  for (const EdgeName& name : linking.given_edges) {
    StaticEdge edge{site_of(name.source), site_of(name.sink), name.kind, 0, name.carrier};
    edge.direct = ordered_pairs(*scop_, edge).coalesce();
    if (!edge.direct->is_empty()) edges.push_back(edge);
  }
  return edges;
}

Index Analysis::site_of(Index reference) const {
  const auto found = sites_.find(reference);
  return found != sites_.end() ? found->second : none;
}

EdgeName Analysis::name_of(const StaticEdge& edge) const {
  const std::vector<Site>& sites = structure_.sites();
  return {sites[edge.sink].access->reference, sites[edge.source].access->reference, edge.kind,
          edge.carrier};
}

void Analysis::check_trusted_loads(const Observation& observation, Doubts& doubts) {
  for (const auto& [name, edges] : observation.edges) {
    const Index load = site_of(name.sink);
    if (!structure_.betrays(site_of(name.source), load)) continue;
    const std::string& variable = structure_.sites()[load].reference->variable;
    assumptions_.push_back({"no other pointer writes what is read from " +
                                (variable.empty() ? "memory" : variable) +
                                " for a bound, a condition or an address",
                            Outcome::fails});
    doubts.trusted_loads = true;
    return;
  }
}

/// False if one fails: then it is among the doubts, and the model has to be built again.
bool Analysis::check_assumptions(Unchecked unchecked, Doubts& doubts) {
  std::vector<CheckedAssumption> standing;
  for (const Assumption& assumption : scop_->assumptions()) {
    const Outcome outcome = seen_ ? seen_->check(assumption) : Outcome::not_checked;
    const CheckedAssumption checked{scop_->describe(assumption), outcome};
    if (outcome == Outcome::fails) {
      assumptions_.push_back(checked);
    } else if (outcome == Outcome::holds || unchecked == Unchecked::assumed) {
      standing.push_back(checked);
      continue;
    }
    if (assumption.wrap != none) doubts.wraps.insert(assumption.wrap);
    if (assumption.array != none) doubts.arrays.insert(assumption.array);
  }
  if (standing.size() < scop_->assumptions().size()) return false;
  for (const CheckedAssumption& checked : standing) {
    if (std::ranges::count(assumptions_, checked.text, &CheckedAssumption::text) == 0) {
      assumptions_.push_back(checked);
    }
  }
  return true;
}

}  // namespace tbda::polyhedral
