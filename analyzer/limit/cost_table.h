// Cost, the measure of time in the limit study and in a plan: work, and the arithmetic and library
// calls that work leaves out.
#pragma once

#include <vector>

#include "analyzer/verdicts/verdicts.h"

namespace tbda::limit {

class CostTable {
 public:
  explicit CostTable(const analysis::Verdicts& verdicts);

  double of_run() const { return of_run_; }

  /// These include inner loops and callees.
  double of_context(format::Index context) const { return by_context_[context]; }
  double of_loop(graph::LoopId id) const;

  /// What a unit of the loop's work costs, which is at least 1.
  double per_work(graph::LoopId id) const;

 private:
  const analysis::Verdicts& verdicts_;
  std::vector<double> by_context_;
  double of_run_ = 0;
};

}  // namespace tbda::limit
