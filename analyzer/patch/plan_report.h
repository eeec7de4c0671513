// What `tbda parallelize` says besides its patch.
#pragma once

#include <iosfwd>
#include <optional>

#include "analyzer/patch/verify.h"

namespace tbda::report {

struct PlanReport {
  const analysis::Verdicts& verdicts;
  const parallelize::Plan& plan;
  std::uint32_t cores = 0;
  std::optional<parallelize::Verified> verified = {};

  const parallelize::Edits& edits() const { return verified ? verified->kept : plan.edits; }
};

/// A line for each loop, and the speedup.
void write_plan_summary(const PlanReport& report, std::ostream& out);
void write_plan_json(const PlanReport& report, std::ostream& out);

}  // namespace tbda::report
