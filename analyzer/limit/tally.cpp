#include "analyzer/limit/tally.h"

#include <algorithm>
#include <map>

#include "analyzer/core/frequency.h"

namespace tbda::limit {
namespace {

using analysis::ConflictKind;

constexpr std::size_t ranked_hazards = 16;

std::vector<Hazard> hazards_of(const analysis::Verdicts& verdicts, graph::LoopId id) {
  using Key = std::tuple<ConflictKind, graph::ReferenceId, graph::ReferenceId, std::string_view>;
  const graph::Run& run = verdicts.run();
  std::map<Key, std::size_t> numbers;
  std::vector<Hazard> hazards;
  for (const analysis::Conflict& conflict : verdicts[id].conflicts) {
    const format::Edge* edge = conflict.edge;
    const Key key =
        edge ? Key(conflict.kind, run.access(edge->source).id, run.access(edge->sink).id, "")
             : Key(conflict.kind, 0, 0, conflict.name);
    const auto [entry, is_new] = numbers.try_emplace(key, hazards.size());
    Hazard& hazard = is_new ? hazards.emplace_back() : hazards[entry->second];
    hazard.conflicts.push_back(&conflict);
    const double share = graph::share(conflict.iterations, verdicts.facts()[id].iterations);
    hazard.probability = std::min(1.0, hazard.probability + share);
  }
  std::ranges::stable_sort(hazards, std::greater(), &Hazard::probability);
  return hazards;
}

Constraint constraint_of(const analysis::Conflict& conflict) {
  if (conflict.edge != nullptr) return {conflict.edge->kind == format::Dependence::flow, false};
  const bool is_exit = conflict.kind == ConflictKind::exit;
  return {!is_exit, is_exit || conflict.kind == ConflictKind::overwrite};
}

Costs in_work(Costs costs, double cost_per_work) {
  for (double* cost : {&costs.fork, &costs.sync, &costs.spawn, &costs.commit, &costs.squash})
    *cost /= cost_per_work;
  return costs;
}

}  // namespace

void Times::add(const Times& other, double weight) {
  const auto add_all = [&](auto& sums, const auto& terms) {
    for (std::size_t at = 0; at < terms.size(); ++at) sums[at] += weight * terms[at];
  };
  serial += weight * other.serial;
  for (std::size_t model = 0; model < models.size(); ++model) {
    add_all(by_model[model], other.by_model[model]);
  }
  add_all(by_threshold, other.by_threshold);
  by_hazard.resize(other.by_hazard.size());
  add_all(by_hazard, other.by_hazard);
}

Tally::Tally(const analysis::Verdicts& verdicts, graph::LoopId id, const Settings& settings,
             double cost_per_work)
    : settings_{in_work(settings.costs, cost_per_work), settings.cores, settings.is_brief},
      is_blind_(!verdicts[id].is_proved() &&
                std::ranges::any_of(verdicts[id].obstacles, &analysis::Obstacle::hides_conflicts)),
      hazards_(hazards_of(verdicts, id)) {
  for (const Hazard& hazard : hazards_) constraints_.push_back(constraint_of(hazard.first()));
}

void Tally::add(const Invocation& invocation, double weight) {
  if (invocation != previous_) {
    previous_ = invocation;
    previous_times_ = simulate(invocation);
  }
  total_.add(previous_times_, weight);
}

Times Tally::simulate(const Invocation& invocation) const {
  Times times;
  times.serial = invocation.starts.back();
  const auto doacross = [&](const std::vector<bool>& is_kept, std::uint32_t cores) {
    return is_blind_ ? times.serial
                     : doacross_time(invocation, constraints_, is_kept, cores, settings_.costs);
  };
  const std::vector<bool> all(hazards_.size(), true);
  auto& [doall, synchronised, speculated] = times.by_model;
  for (std::size_t at = settings_.is_brief ? Times::chosen_cores : 0; at < doall.size(); ++at) {
    const std::uint32_t cores = at == Times::chosen_cores ? settings_.cores : core_counts[at];
    synchronised[at] = doacross(all, cores);
    doall[at] = hazards_.empty() ? synchronised[at] : times.serial;
    speculated[at] = is_blind_ ? times.serial
                               : speculation_time(invocation, constraints_, cores, settings_.costs);
  }
  if (settings_.is_brief) return times;

  std::vector<bool> before = all;
  double time = synchronised[Times::chosen_cores];
  for (std::size_t at = 0; at < thresholds.size(); ++at) {
    std::vector<bool> is_kept;
    for (const Hazard& hazard : hazards_) {
      is_kept.push_back(at == 0 || hazard.probability > thresholds[at]);
    }
    if (is_kept != before) time = doacross(is_kept, settings_.cores);
    times.by_threshold[at] = time;
    before = is_kept;
  }
  for (std::size_t hazard = 0; hazard < std::min(hazards_.size(), ranked_hazards); ++hazard) {
    std::vector<bool> is_kept = all;
    is_kept[hazard] = false;
    times.by_hazard.push_back(doacross(is_kept, settings_.cores));
  }
  return times;
}

}  // namespace tbda::limit
