#include "analyzer/parallelize/reach.h"

#include <algorithm>

#include "analyzer/parallelize/plan.h"

namespace tbda::parallelize {
namespace {

Reach reach_of(const limit::Study& study, bool trusts_runs) {
  constexpr std::size_t cores = limit::Times::chosen_cores;
  const Edits edits =
      draft_edits(study.verdicts(), {.cores = study.settings().cores, .trusts_runs = trusts_runs});
  std::vector<graph::LoopId> threaded;
  for (const Edit& edit : edits) {
    if (edit.directive.construct != openmp::Construct::simd) threaded.push_back(edit.loop);
  }
  std::ranges::sort(threaded);
  const limit::Outcome outcome = study.program_with(threaded, cores);
  return {outcome, outcome.speedup / study.program(limit::Model::doacross, cores).speedup,
          predicted_speedup(study.verdicts(), edits)};
}

}  // namespace

Reaches reach_of_patches(const limit::Study& study) {
  return {reach_of(study, false), reach_of(study, true)};
}

}  // namespace tbda::parallelize
