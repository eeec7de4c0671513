#include "analyzer/limit/study.h"

#include <algorithm>

#include "analyzer/core/names.h"
#include "analyzer/limit/estimate.h"
#include "analyzer/limit/positions.h"
#include "analyzer/limit/selection.h"

namespace tbda::limit {
namespace {

using graph::LoopId;

/// Each needs a selection of its own.
constexpr std::size_t most_removals = 100;

}  // namespace

Study::Study(const analysis::Verdicts& verdicts, const Settings& settings, const std::string& trace)
    : verdicts_(verdicts), settings_(settings), costs_(verdicts), has_positions_(!trace.empty()) {
  for (const LoopId id : verdicts.run().program().listed_loops()) {
    if (verdicts.facts()[id].work > 0)
      tallies_.try_emplace(id, verdicts, id, settings, costs_.per_work(id));
  }
  if (has_positions_) {
    tally_trace(trace, verdicts, tallies_);
  } else {
    for (auto& [id, tally] : tallies_) estimate(verdicts, id, tally);
  }
}

double Study::speedup(LoopId id, Model model, std::size_t cores) const {
  const Times& times = tallies_.at(id).times();
  return ratio(times.serial, times.of(model, cores));
}

Outcome Study::best(const std::function<double(const Times&)>& time) const {
  Gains gains;
  for (const auto& [id, tally] : tallies_) {
    const double saved = 1 - 1 / ratio(tally.times().serial, time(tally.times()));
    if (saved > 1e-9) gains[id] = saved * costs_.of_loop(id);
  }
  Outcome outcome{1, select_loops(verdicts_, gains)};
  const double serial = costs_.of_run();
  double left = serial;
  for (const LoopId id : outcome.loops) left -= gains[id];
  outcome.speedup = ratio(serial, left);
  return outcome;
}

Outcome Study::program(Model model, std::size_t cores) const {
  return best([&](const Times& times) { return times.of(model, cores); });
}

Outcome Study::program_with(const std::vector<LoopId>& loops, std::size_t cores) const {
  double left = costs_.of_run();
  for (const LoopId id : loops)
    left -= costs_.of_loop(id) * (1 - 1 / speedup(id, Model::doacross, cores));
  return {ratio(costs_.of_run(), left), loops};
}

Outcome Study::program_without_rare_hazards(std::size_t threshold) const {
  return best([&](const Times& times) { return times.by_threshold[threshold]; });
}

std::vector<Removal> Study::removals() const {
  const auto with_all = [](const Times& times) {
    return times.of(Model::doacross, Times::chosen_cores);
  };
  std::vector<std::tuple<double, LoopId, std::size_t>> candidates;
  for (const auto& [id, tally] : tallies_) {
    const Times& times = tally.times();
    for (std::size_t hazard = 0; hazard < times.by_hazard.size(); ++hazard) {
      const double saved = std::min(with_all(times), times.serial) - times.by_hazard[hazard];
      if (saved >= 1) candidates.emplace_back(-saved, id, hazard);
    }
  }
  std::ranges::sort(candidates);
  candidates.resize(std::min(candidates.size(), most_removals));

  std::vector<Removal> removals;
  for (const auto& [order, loop, hazard] : candidates) {
    const Tally& tally = tallies_.at(loop);
    const double time = tally.times().by_hazard[hazard];
    const Outcome outcome =
        best([&](const Times& times) { return &times == &tally.times() ? time : with_all(times); });
    removals.push_back(
        {loop, &tally.hazards()[hazard], ratio(tally.times().serial, time), outcome.speedup});
  }
  std::ranges::stable_sort(removals, std::greater(), &Removal::program_speedup);
  return removals;
}

double ratio(double before, double after) { return std::max(before, 1.0) / std::max(after, 1.0); }

std::string_view name_of(Model model) { return graph::pick(model, "doall", "doacross", "tls"); }

}  // namespace tbda::limit
