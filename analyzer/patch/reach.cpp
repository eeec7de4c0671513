#include "analyzer/patch/reach.h"

#include <algorithm>

#include "analyzer/patch/plan.h"

namespace tbda::parallelize {
namespace {

Reach reach_of(const limit::Study& study, bool trusts_runs) {
  constexpr std::size_t cores = limit::Times::chosen_cores;
  const Plan plan =
      draft_plan(study.verdicts(), {.cores = study.settings().cores, .trusts_runs = trusts_runs});
  const limit::Outcome outcome = study.program_with(plan.threaded, cores);
  const double bound = study.program(limit::Model::doacross, cores).speedup;
  return {outcome, std::min(outcome.speedup / bound, 1.0),
          predicted_speedup(study.verdicts(), plan.edits, plan.given_gain)};
}

}  // namespace

Reaches reach_of_patches(const limit::Study& study) {
  return {reach_of(study, false), reach_of(study, true)};
}

}  // namespace tbda::parallelize
