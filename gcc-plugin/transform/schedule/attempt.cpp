#include "gcc-plugin/transform/schedule/attempt.h"

#include "gcc-plugin/transform/schedule/declined.h"
#include "gcc-plugin/transform/schedule/generator.h"
#include "gcc-plugin/transform/schedule/planning.h"

namespace tbda::plugin::schedule {
namespace {

struct Job {
  Nest nest;
  format::nest::Plan plan;
};

std::uint32_t vector_bytes() {
  // Before GCC 12, -O2 vectorises only the loops that ask for it.
  const bool is_refused =
      !flag_tree_loop_vectorize &&
      (BUILDING_GCC_MAJOR >= 12 || global_options_set.x_flag_tree_loop_vectorize);
  return is_refused ? 0
                    : GET_MODE_SIZE(targetm.vectorize.preferred_simd_mode(SFmode)).to_constant();
}

/// The profiled build has had no optimisation yet, so only their names relate the parameters.
void add_seen_values(format::nest::Request& request, const LoopEvidence& seen) {
  for (Index parameter = 0; parameter < request.fetches.size(); ++parameter) {
    const auto found = seen.parameters.find(request.region.parameters[parameter].name);
    if (found != seen.parameters.end()) request.fetches[parameter].seen = found->second;
  }
}

void add_iterations(format::nest::Request& request, const LoopTree& tree, const HotLoops& hot) {
  for (const SourceLoop& loop : tree.loops()) {
    const WeighedLoop* weighed = hot.find(loop.natural);
    request.iterations.push_back(weighed != nullptr ? weighed->mean_iterations : 1);
  }
}

Job plan_for(const LoopTree& tree, std::span<const Index> run, const HotLoops& hot) {
  Job job;
  try {
    job.nest = take_apart(tree, run);
    format::nest::Request& request = job.nest.request;
    add_iterations(request, tree, hot);
    if (const LoopEvidence* seen = hot.find(tree[run[0]].natural)->seen)
      add_seen_values(request, *seen);
    request.options = {vector_bytes(), request.options.uses_threads && hot.uses_threads(),
                       !hot.has_profile()};
    job.plan = ask_planner(request);
  } catch (const Declined& declined) {
    job.plan.obstacle = declined.reason;
  }
  return job;
}

std::string success_of(const format::nest::Plan& plan, std::size_t nests) {
  const long tenths = std::lround(10 * plan.gain);
  return (nests > 1 ? std::to_string(nests) + " nests" : "nest") + " rescheduled: " + plan.changes +
         "; expected gain on one core: " + std::to_string(tenths / 10) + "." +
         std::to_string(tenths % 10) +
         "x; run-time tests: " + (plan.tests.empty() ? "none" : plan.tests);
}

}  // namespace

std::optional<Change> attempt_schedule(const LoopTree& tree, std::span<const Index> run,
                                       HotLoops& hot) {
  // Nothing but threads can speed up a single loop.
  if (run.size() == 1 && tree[run[0]].natural->inner == nullptr && hot.has_profile() &&
      !hot.uses_threads())
    return std::nullopt;
  WeighedLoop& first = hot[tree[run[0]].natural];
  Job job = plan_for(tree, run, hot);
  job.nest.location = first.location;
  if (job.plan.obstacle.empty()) {
    for (const Index loop : run) hot[tree[loop].natural].is_settled = true;
    first.remark(MSG_OPTIMIZED_LOCATIONS, success_of(job.plan, run.size()));
    return [job = std::move(job)] { generate(job.nest, job.plan); };
  }
  if (run.size() > 1) return std::nullopt;
  first.is_settled = job.plan.is_modelled;
  first.remark(MSG_MISSED_OPTIMIZATION, "nest not rescheduled, because " + job.plan.obstacle);
  return std::nullopt;
}

std::optional<double> gain_of_schedule(const LoopTree& tree, Index loop, const HotLoops& hot) {
  const format::nest::Plan plan = plan_for(tree, {&loop, 1}, hot).plan;
  return plan.obstacle.empty() ? std::optional(plan.gain) : std::nullopt;
}

}  // namespace tbda::plugin::schedule
