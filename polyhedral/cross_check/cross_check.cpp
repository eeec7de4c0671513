#include "polyhedral/cross_check/cross_check.h"

#include <algorithm>
#include <array>

#include "polyhedral/cross_check/analysis.h"
#include "polyhedral/cross_check/instances.h"

namespace tbda::polyhedral {
namespace {

// For all counts of a region.
constexpr std::int64_t counting_steps = 4'000'000;

std::uint64_t pairs_in(const std::vector<const format::Edge*>& edges) {
  std::uint64_t count = 0;
  for (const format::Edge* edge : edges) count += edge->region_count;
  return count;
}

/// A write that meets itself only in the same iteration is no dependence.
bool is_assumed(const format::GccPair& pair) {
  const auto is_zero = [](const format::DistanceVector& vector) {
    return std::ranges::count(vector, 0) == std::ssize(vector);
  };
  if (pair.answer != format::GccAnswer::distance) return pair.answer == format::GccAnswer::unknown;
  return pair.first != pair.second || !std::ranges::all_of(pair.distances, is_zero);
}

class CrossCheck {
 public:
  CrossCheck(Analysis& analysis, const Observation& observation)
      : analysis_(analysis), structure_(analysis.structure()), observation_(observation) {
    for (const format::GccPair& pair : structure_.region().gcc_pairs) {
      gcc_pairs_[{pair.first, pair.second}] = &pair;
    }
    for (const auto& [name, edges] : observation.edges) {
      const Index source = array_index(name.source);
      const Index sink = array_index(name.sink);
      if (source != sink) overlapped_.insert({source, sink});
    }
  }

  /// False if a budget runs out on what every edge must have.
  bool fill(Findings& findings) {
    std::set<EdgeName> predicted;
    for (const StaticEdge& edge : analysis_.edges()) {
      ComparedEdge& compared = findings.edges.emplace_back(start(analysis_.name_of(edge)));
      predicted.insert(compared.name);
      if (!analysis_.workspace().within(step_budget, [&] { classify(edge, compared); })) {
        return false;
      }
    }
    for (std::size_t index = 0; index < findings.edges.size(); ++index) {
      ComparedEdge checked = findings.edges[index];
      const auto check = [&] { check_instances(analysis_.edges()[index], checked); };
      if (analysis_.workspace().within(step_budget, check)) findings.edges[index] = checked;
    }
    for (const auto& [name, edges] : observation_.edges) {
      if (predicted.contains(name) || (observation_.linking && !observation_.linking->lists(name)))
        continue;
      findings.edges.push_back(start(name));
      findings.edges.back().status = Status::unpredicted;
    }
    tally_gcc(findings);
    return true;
  }

 private:
  const Site& site(Index reference) const {
    return structure_.sites()[analysis_.site_of(reference)];
  }
  Index array_index(Index reference) const { return site(reference).access->array; }
  const format::Array& array(Index reference) const {
    return structure_.region().arrays[array_index(reference)];
  }

  ComparedEdge start(const EdgeName& name) const {
    const auto executions = [&](Index reference) {
      const auto found = observation_.executions.find(reference);
      return found != observation_.executions.end() ? found->second : 0;
    };
    ComparedEdge edge{name};
    edge.source_executions = executions(name.source);
    edge.sink_executions = executions(name.sink);
    if (observation_.edges.contains(name)) edge.count = pairs_in(observation_.edges.at(name));

    const auto pair = gcc_pairs_.find(std::minmax(name.source, name.sink));
    if (pair != gcc_pairs_.end()) {
      const std::vector<Index>& loops = structure_.loops_around(site(name.sink).block);
      if (std::ranges::find(loops, name.carrier) >= std::ranges::find(loops, pair->second->loop)) {
        edge.gcc = pair->second;
      }
    }
    return edge;
  }

  int shared_loops(const StaticEdge& edge) const {
    return structure_.common_depth(structure_.sites()[edge.source].block,
                                   structure_.sites()[edge.sink].block);
  }

  void classify(const StaticEdge& edge, ComparedEdge& compared) {
    compared.is_exact = edge.is_exact;
    compared.needs_overlap = !edge.direct;
    // The many edges between two blocks that need an overlap share their relation.
    std::string& text = edge.direct ? compared.relation : alias_texts_[edge.aliased->get()];
    if (text.empty()) text = to_text(edge.relation());
    compared.relation = text;
    if (edge.direct) {
      compared.distance = only_distance(*edge.direct, shared_loops(edge));
    }
    if (compared.count > 0) return;

    compared.status = Status::never_exercised;
    compared.reason = reason_of(edge, compared);
    if (observation_.linking) compared.reason_check = check_reason(edge, *compared.reason);
    if (compared.reason == Reason::parameters) {
      compared.condition = condition_of(edge);
      compared.remedy = {Remedy::Kind::rule_out, compared.condition};
    } else if (compared.reason == Reason::may_alias) {
      compared.remedy = alias_remedy(compared.name);
    }
  }

  /// Many edges share theirs, and it costs far more than the text of its set.
  std::string condition_of(const StaticEdge& edge) {
    const Symbols& symbols = analysis_.scop().symbols();
    const isl::set values = edge.direct->wrap().params();
    std::string& text = conditions_[to_text(values)];
    if (text.empty()) text = symbols.condition(values, symbols.type_ranges());
    return text;
  }

  Reason reason_of(const StaticEdge& edge, const ComparedEdge& compared) const {
    const SeenValues* seen = analysis_.seen();
    if (seen == nullptr) return Reason::not_run;
    if (!edge.direct) return Reason::may_alias;
    if (edge.direct->wrap().params().is_disjoint(seen->all())) return Reason::parameters;
    // A linked model leaves out the checks that end the program.
    if (edge.is_exact && !(observation_.linking && observation_.is_partial))
      return has_overlapped(compared.name.sink) ? Reason::may_alias : Reason::parameters;
    const bool both_ran = compared.source_executions > 0 && compared.sink_executions > 0;
    return edge.is_non_affine && both_ran ? Reason::non_affine : Reason::guard;
  }

  /// Data can only have kept the ends apart if the parameters did not.
  Outcome check_reason(const StaticEdge& edge, Reason reason) {
    if (reason != Reason::guard && reason != Reason::non_affine) return Outcome::holds;
    if (observation_.is_partial) return Outcome::not_checked;
    if (!implied_) implied_ = implied_values(analysis_.scop(), observation_);
    return implied_->is_subset(edge.direct->wrap().params()) ? Outcome::holds
                                                             : Outcome::not_checked;
  }

  std::optional<Remedy> alias_remedy(const EdgeName& name) const {
    const Index source = array_index(name.source);
    const Index sink = array_index(name.sink);
    const format::Language language = structure_.function().language;
    if (source == sink || observation_.is_partial || language == format::Language::fortran) {
      return std::nullopt;
    }
    const bool writes_last = name.kind != format::Dependence::flow;
    const std::array ends{writes_last ? name.sink : name.source,
                          writes_last ? name.source : name.sink};
    for (const Index end : ends) {
      if (array(end).is_argument && observation_.restrictable.contains(end))
        return Remedy{Remedy::Kind::restrict_parameter, array(end).name};
    }
    for (const Index end : ends) {
      const format::Array& data = array(end);
      if (!data.is_pointer || data.row_levels > 0 || data.name.empty() || has_overlapped(end))
        continue;
      return Remedy{Remedy::Kind::restrict_in_new_function, data.name};
    }
    return std::nullopt;
  }

  bool has_overlapped(Index reference) const {
    const Index index = array_index(reference);
    return std::ranges::any_of(
        overlapped_, [&](const auto& pair) { return pair.first == index || pair.second == index; });
  }

  void check_instances(const StaticEdge& edge, ComparedEdge& compared) {
    const SeenValues* seen = analysis_.seen();
    if (seen == nullptr) return;
    if (compared.count > 0) {
      const isl::set possible =
          distances_of(edge.relation(), shared_loops(edge)).intersect_params(seen->all());
      compared.distance_check = check_distances(possible, observation_.edges.at(compared.name));
    }
    if (!edge.is_exact || !seen->is_complete() || observation_.is_partial ||
        has_overlapped(compared.name.sink)) {
      return;
    }
    const bool is_empty = edge.direct->wrap().params().is_disjoint(seen->all());
    const auto count = is_empty ? 0 : count_pairs(*edge.direct, *seen, steps_);
    // Nothing tells a pair from rows that overlap from one within a row.
    if (!count || (count != compared.count && array(compared.name.sink).row_levels > 0)) return;
    compared.predicted_count = count;
    compared.count_check = count == compared.count ? Outcome::holds : Outcome::fails;
  }

  void tally_gcc(Findings& findings) const {
    std::map<const format::GccPair*, std::uint64_t> counts;
    for (const ComparedEdge& edge : findings.edges) counts[edge.gcc] += edge.count;
    for (const format::GccPair& pair : structure_.region().gcc_pairs) {
      if (!is_assumed(pair)) continue;
      if (!counts.contains(&pair)) {
        findings.gcc.refuted.push_back(&pair);
      } else {
        ++(counts[&pair] > 0 ? findings.gcc.seen : findings.gcc.never_seen);
      }
    }
  }

  Analysis& analysis_;
  const Structure& structure_;
  const Observation& observation_;
  std::map<std::pair<Index, Index>, const format::GccPair*> gcc_pairs_;
  std::set<std::pair<Index, Index>> overlapped_;  // the arrays that the run has joined by an edge
  std::map<const isl_map*, std::string> alias_texts_;
  std::map<std::string, std::string> conditions_;
  std::optional<isl::set> implied_;
  std::int64_t steps_ = counting_steps;
};

std::set<Index> loops_of(const format::Region& region) {
  std::set<Index> loops;
  for (const format::Block& block : region.blocks) loops.insert(block.loop);
  loops.erase(none);
  return loops;
}

Findings check_region(const format::Function& function, const Observation& observation,
                      Analysis::Unchecked unchecked) {
  Findings findings{observation.function, observation.region, observation.run};
  Analysis analysis(function, observation, unchecked);
  findings.is_analysed = analysis.is_complete() && CrossCheck(analysis, observation).fill(findings);
  findings.is_out_of_time = analysis.workspace().has_timed_out();
  if (!findings.is_analysed) {
    findings.edges.clear();
    return findings;
  }
  findings.assumptions = analysis.assumptions();
  findings.affine_loops = loops_of(analysis.structure().region());
  std::erase_if(findings.affine_loops,
                [&](Index loop) { return !analysis.scop().is_affine(loop); });
  return findings;
}

}  // namespace

Findings cross_check(const format::Function& function, const Observation& observation) {
  Findings findings = check_region(function, observation, Analysis::Unchecked::assumed);
  // Without parameter values, only its consequences show that an assumption is false.
  if (observation.linking && !findings.assumptions.empty() &&
      std::ranges::any_of(findings.edges, &ComparedEdge::disagrees))
    return check_region(function, observation, Analysis::Unchecked::doubted);
  return findings;
}

}  // namespace tbda::polyhedral
