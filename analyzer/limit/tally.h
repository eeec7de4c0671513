// Adds up what the invocations of a loop would take, in every case that the study asks about.
#pragma once

#include <array>
#include <vector>

#include "analyzer/limit/schedule.h"
#include "analyzer/verdicts/verdicts.h"

namespace tbda::limit {

enum class Model : std::uint8_t { doall, doacross, tls, last = tls };

inline constexpr std::array models{Model::doall, Model::doacross, Model::tls};
inline constexpr std::array<std::uint32_t, 6> core_counts{2, 4, 8, 16, 64, unlimited};
inline constexpr std::array thresholds{0.0, 0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 1.0};

struct Settings {
  Costs costs = {};
  std::uint32_t cores = 16;  // for the choice of loops, the ranking of edges and the thresholds
  bool is_brief = false;     // only the models on `cores` are wanted, and quickly
};

/// The conflicts between two references, or on one hidden state, in all calling contexts.
struct Hazard {
  std::vector<const analysis::Conflict*> conflicts;
  double probability = 0;  // the share of the loop's iterations that are a sink

  const analysis::Conflict& first() const { return *conflicts.front(); }
};

struct Times {
  /// Under each model: on each of `core_counts`, and then on `Settings::cores`.
  using ByCores = std::array<double, core_counts.size() + 1>;
  static constexpr std::size_t chosen_cores = core_counts.size();

  double serial = 0;
  std::array<ByCores, models.size()> by_model{};
  // Under DOACROSS:
  std::array<double, thresholds.size()> by_threshold{};  // without the hazards up to it
  std::vector<double> by_hazard;                         // without that one; for the first few

  double of(Model model, std::size_t cores) const {
    return by_model[static_cast<std::size_t>(model)][cores];
  }
  void add(const Times& other, double weight);
};

class Tally {
 public:
  /// Its clock is work, of which a unit in this loop stands for `cost_per_work` units of cost.
  Tally(const analysis::Verdicts& verdicts, graph::LoopId id, const Settings& settings,
        double cost_per_work);

  /// The most frequent first. `Pair::constraint` is an index into these.
  const std::vector<Hazard>& hazards() const { return hazards_; }
  const std::vector<Constraint>& constraints() const { return constraints_; }
  const Settings& settings() const { return settings_; }
  const Times& times() const { return total_; }

  void add(const Invocation& invocation, double weight = 1);

 private:
  Times simulate(const Invocation& invocation) const;

  Settings settings_;
  bool is_blind_;  // it may have conflicts that the run could not show, and so stays serial
  std::vector<Hazard> hazards_;
  std::vector<Constraint> constraints_;
  Times total_;
  // Most invocations are just like the one before.
  Invocation previous_{{}, {}};
  Times previous_times_;
};

}  // namespace tbda::limit
