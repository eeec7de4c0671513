// Which loops can run in parallel, and what stands in the way of the others.
#pragma once

#include <functional>
#include <vector>

#include "analyzer/core/given_directives.h"
#include "analyzer/core/loop_facts.h"
#include "analyzer/openmp/builder.h"
#include "analyzer/verdicts/findings.h"

namespace tbda::analysis {

/// A loop with conflicts in at most this share of its iterations is `speculative`.
inline constexpr double default_threshold = 0.05;

class Verdicts {
 public:
  /// The run must outlive the verdicts. With `wants_directive`, other loops go without one if the
  /// run alone shows that they are parallel.
  explicit Verdicts(const graph::Run& run, double threshold = default_threshold,
                    const std::function<bool(LoopId)>& wants_directive = {});
  Verdicts(const Verdicts&) = delete;

  const graph::Run& run() const { return run_; }
  const graph::LoopTable& facts() const { return facts_; }
  const graph::GivenDirectives& given() const { return given_; }
  const Findings& operator[](LoopId id) const { return findings_[id]; }

  /// For directives other than the one that a parallel loop's findings have.
  const openmp::Builder& builder() const { return builder_; }

  /// The loop's share of the run's work, with inner loops and callees.
  double work_share(LoopId id) const;

 private:
  const graph::Run& run_;
  graph::LoopTable facts_;
  graph::GivenDirectives given_;
  std::vector<Findings> findings_;
  openmp::Builder builder_;
};

/// The shortest distance of a carried edge, in iterations of its carrier.
std::int64_t carried_distance(const graph::Run& run, const format::Edge& edge);

}  // namespace tbda::analysis
