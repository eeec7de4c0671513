// The limit study: what each loop, and the program, could gain. docs/limit-study.md defines the
// models.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "analyzer/limit/cost_table.h"
#include "analyzer/limit/tally.h"

namespace tbda::limit {

/// The whole program with the best set of loops.
struct Outcome {
  double speedup = 1;
  std::vector<graph::LoopId> loops;
};

/// What would follow if one hazard were gone, under DOACROSS.
struct Removal {
  graph::LoopId loop = 0;
  const Hazard* hazard = nullptr;
  double loop_speedup = 1;
  double program_speedup = 1;
};

class Study {
 public:
  /// Without a trace, positions are estimated. With one, the verdicts must be of its own profile.
  Study(const analysis::Verdicts& verdicts, const Settings& settings,
        const std::string& trace = "");

  const analysis::Verdicts& verdicts() const { return verdicts_; }
  const Settings& settings() const { return settings_; }
  const CostTable& costs() const { return costs_; }
  bool has_positions() const { return has_positions_; }

  /// The loops that did any work.
  const std::map<graph::LoopId, Tally>& loops() const { return tallies_; }

  /// `cores` is an index into `Times::ByCores`.
  double speedup(graph::LoopId id, Model model, std::size_t cores) const;
  Outcome program(Model model, std::size_t cores) const;

  /// With just these loops under DOACROSS, of which none may run within another.
  Outcome program_with(const std::vector<graph::LoopId>& loops, std::size_t cores) const;

  /// `threshold` is an index into `thresholds`.
  Outcome program_without_rare_hazards(std::size_t threshold) const;

  /// Those that would speed their loop up, the best for the program first.
  std::vector<Removal> removals() const;

 private:
  Outcome best(const std::function<double(const Times&)>& time) const;

  const analysis::Verdicts& verdicts_;
  Settings settings_;
  CostTable costs_;
  bool has_positions_;
  std::map<graph::LoopId, Tally> tallies_;
};

/// `before / after`, where no time is less than one unit.
double ratio(double before, double after);

std::string_view name_of(Model model);

}  // namespace tbda::limit
