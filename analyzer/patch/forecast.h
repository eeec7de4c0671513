// What a directive would save on an input of production size.
#pragma once

#include <vector>

#include "analyzer/limit/study.h"
#include "analyzer/patch/growth.h"
#include "analyzer/patch/machine.h"
#include "analyzer/patch/size_test.h"

namespace tbda::parallelize {

struct Synchronisations {
  std::uint64_t all = 0;      // atomic updates, and iterations that wait
  std::uint64_t queued = 0;   // the updates of a scalar, which threads make one at a time
  std::uint64_t avoided = 0;  // updates that go to growing copies instead
};

struct Payoff {
  double gain = 0;  // the part of the profiled run's cost that it stands to save
  std::optional<SizeTest> test = {};
};

class Forecast {
 public:
  /// The study must be for the machine's cores, and without costs.
  Forecast(const limit::Study& study, const Machine& machine);

  /// A smaller gain is not worth a line of a patch.
  double least_gain() const { return least_gain_; }

  /// Whether the loop could gain that much if threads cost nothing.
  bool is_promising(graph::LoopId id, limit::Model model) const;

  /// Whether so many loops, from this one inwards, have too few iterations together.
  bool leaves_cores_idle(graph::LoopId id, int collapsed) const;

  /// Whether it starts teams so often that a barrier in the place of each would matter.
  bool would_gain_by_sharing_team(graph::LoopId id) const;

  /// Later forecasts count the data that moves to and from code outside of these loops, which are
  /// ascending.
  void take_as_threaded(const std::vector<graph::LoopId>& loops);

  Payoff of_directive(graph::LoopId id, const openmp::Directive& directive,
                      Synchronisations synchronisations) const;
  double of_speculation(graph::LoopId id, std::uint64_t buffered_accesses) const;

 private:
  struct Batch;
  struct Team;

  double ideal_gain(graph::LoopId id, limit::Model model) const;
  bool is_short_run() const;
  double planned_fork_cost() const;
  double rewriting(graph::LoopId id, const openmp::Directive& directive) const;
  Team team_for(graph::LoopId id, double time, double copying) const;
  double speedup_as_profiled(graph::LoopId id, limit::Model model) const;
  double speedup_in_production(graph::LoopId id, int collapsed) const;
  double speedup_of_nest(graph::LoopId id, int collapsed) const;
  graph::LoopId innermost(graph::LoopId id, int collapsed) const;
  std::vector<Batch> batches_of(graph::LoopId id) const;
  std::optional<SizeTest> size_test(graph::LoopId id, const openmp::Directive& directive,
                                    const Team& team) const;
  double gain_of(graph::LoopId id, Team team, const std::optional<SizeTest>& test) const;

  const limit::Study& study_;
  const analysis::Verdicts& verdicts_;
  const limit::CostTable& costs_;
  const Machine& machine_;
  double fork_cost_;
  double least_gain_;
  std::vector<Growth> growth_;     // by context
  std::vector<double> exchanged_;  // bytes by loop; empty if they do not count
};

}  // namespace tbda::parallelize
