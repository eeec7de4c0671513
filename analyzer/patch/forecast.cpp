// Each loop keeps the share of the time that it had in the profile. What changes in production is
// the size of an invocation (growth.h), and so the weight of starting a team for it:
//
//     for (i = 0; i < n; i++) w[i] = x[i] + b * y[i];       n was 500, at a cost of 6 each
//
// As profiled, a team that costs 16,000 loses. With 250,000 iterations it is cheap, so the loop
// gets its directive. But that size is a guess, so the directive also tests that n is at least the
// 3,100 at which eight threads start to pay. If serial code reads w, moving it between the caches
// costs more than the threads save, and they pay only once it outgrows a cache.
//
// The gain is the mean of those with all of the growth and with its square root. A loop that can
// have no test must gain in both cases.
//
// docs/measurements.md has the measurements behind the constants.
#include "analyzer/patch/forecast.h"

#include <algorithm>
#include <cmath>

#include "analyzer/core/frequency.h"
#include "analyzer/patch/traffic.h"

namespace tbda::parallelize {
namespace {

using graph::LoopId;
using openmp::Construct;

constexpr double usual_fork_cost = 16000;
constexpr double least_fork_cost = 100;
constexpr double lone_fork_share = 0.15;    // libgomp sets up a team even where `if` is false
constexpr double barrier_share = 0.5;       // a team has two, at its start and at its end
constexpr double negligible = 0.001;        // of the run's cost
constexpr double negligible_in_all = 0.02;  // the same, for all loops that are left out
constexpr double tolerable_loss = 0.005;    // the same; more is worth a serial copy of a loop
constexpr double bytes_per_cost = 32;       // in setting up a copy
constexpr double summed_bytes_per_cost = 8;
constexpr double growing_update_cost = 8;  // for testing that the copy has the element
constexpr double updates_per_element = 4;  // a guess, which stands for the size of such a copy
constexpr double cache_bytes = 1 << 20;    // of a core's own
constexpr double moved_byte_cost = 1.6;
constexpr double further_core_gain = 0.85;  // cores share the memory bus, and wait for the slowest
constexpr double inspection_cost = 8;       // of each index
constexpr double vector_lanes = 2;          // what any machine can be expected to gain
constexpr double busy_share = 0.9;   // of the cores; with more, `collapse` has little to gain
constexpr double collapse_cost = 1;  // of each iteration, for carrying into the outer counters
constexpr double short_run_cost = usual_fork_cost / negligible;

// In atomic updates that nothing contends for:
constexpr double wait_cost = 7;
constexpr double contended_update_cost = 3;
constexpr double buffered_access_cost = 2;

double on_real_cores(double speedup) { return 1 + further_core_gain * (speedup - 1); }

/// Down to two digits, as more would claim a precision that it does not have.
std::uint64_t rounded(double count) {
  auto digits = static_cast<std::uint64_t>(count < INT32_MAX ? std::max(count, 2.0) : INT32_MAX);
  std::uint64_t scale = 1;
  for (; digits >= 100; digits /= 10) scale *= 10;
  return digits * scale;
}

}  // namespace

/// Invocations that are taken to be alike.
struct Forecast::Batch {
  double count;
  double iterations;  // of each, as is the cost
  double cost;
  Growth growth;
};

/// What threads do to the cost of one invocation.
struct Forecast::Team {
  double saved_share;
  double start;
  double moving_share = 0;  // for its data to change caches
  double most_moving = 0;   // what does not fit in a cache has to be fetched anyway

  double saving(double cost) const {
    return cost * saved_share - start - std::min(cost * moving_share, most_moving);
  }

  double break_even() const {
    const double beyond_cache = (start + most_moving) / saved_share;
    if (saved_share <= moving_share) return beyond_cache;
    return std::min(start / (saved_share - moving_share), beyond_cache);
  }
};

Forecast::Forecast(const limit::Study& study, const Machine& machine)
    : study_(study),
      verdicts_(study.verdicts()),
      costs_(study.costs()),
      machine_(machine),
      fork_cost_(machine.fork_cost.value_or(usual_fork_cost)),
      least_gain_(negligible * costs_.of_run()),
      growth_(growth_to_production(verdicts_.run(), costs_)) {
  // Where the time is spread over hundreds of loops, each is negligible but their sum is not.
  std::vector<double> gains;
  for (const LoopId id : study.program(limit::Model::doall, limit::Times::chosen_cores).loops)
    gains.push_back(ideal_gain(id, limit::Model::doall));
  std::ranges::sort(gains);
  double left_out = 0;
  for (const double gain : gains) {
    left_out += gain;
    // Half of it, since no loop reaches its ideal.
    if (left_out > negligible_in_all * costs_.of_run() && gain <= least_gain_) {
      least_gain_ = gain / 2;
      break;
    }
  }
}

double Forecast::ideal_gain(LoopId id, limit::Model model) const {
  return costs_.of_loop(id) * (1 - 1 / speedup_as_profiled(id, model));
}

bool Forecast::is_promising(LoopId id, limit::Model model) const {
  return ideal_gain(id, model) > least_gain_;
}

bool Forecast::leaves_cores_idle(LoopId id, int collapsed) const {
  return speedup_in_production(id, collapsed) < busy_share * machine_.cores;
}

void Forecast::take_as_threaded(const std::vector<LoopId>& loops) {
  // Forks that are cheaper than real ones ask for small loops to be taken.
  if (fork_cost_ >= usual_fork_cost)
    exchanged_ = bytes_exchanged(verdicts_.run(), verdicts_.facts(), loops);
}

Payoff Forecast::of_directive(LoopId id, const openmp::Directive& directive,
                              Synchronisations synchronisations) const {
  const double cost = costs_.of_loop(id);
  const double copying = directive.copied_bytes / bytes_per_cost;
  if (directive.construct == Construct::simd)
    return {cost * (1 - 1 / vector_lanes) - copying * verdicts_.facts()[id].invocations};

  const bool waits = directive.construct == Construct::ordered;
  const double speedup =
      on_real_cores(std::min<double>(waits ? speedup_as_profiled(id, limit::Model::doacross)
                                           : speedup_in_production(id, directive.collapsed),
                                     directive.width));
  const double synchronising = machine_.sync_cost * (waits ? wait_cost : 1) * synchronisations.all;
  const double queueing = machine_.sync_cost * contended_update_cost * synchronisations.queued;
  const double carrying =
      directive.collapsed > 1
          ? collapse_cost * verdicts_.facts()[innermost(id, directive.collapsed)].iterations
          : 0;
  const double growing = growing_update_cost * synchronisations.avoided;
  const double adding_up = 1.0 * machine_.cores * synchronisations.avoided / updates_per_element;
  const double shared = (cost + synchronising + carrying + growing) / speedup;
  const Team team =
      team_for(id, std::max(shared, queueing) + adding_up + rewriting(id, directive), copying);
  if (team.saved_share <= 0) return {};
  const std::optional<SizeTest> test = size_test(id, directive, team);
  return {gain_of(id, team, test), test};
}

/// An inspector is serial. A thread's copy of a buffer is as large as what an iteration touches.
/// Threads add their sums to the original one after the other.
double Forecast::rewriting(LoopId id, const openmp::Directive& directive) const {
  const graph::LoopFacts& facts = verdicts_.facts()[id];
  const openmp::Rewrite& rewrite = directive.rewrite;
  return 1.0 * machine_.cores * facts.iterations * directive.summed_bytes / summed_bytes_per_cost +
         (rewrite.inspection.is_empty() ? 0 : inspection_cost * facts.iterations) +
         (rewrite.iteration.empty()
              ? 0
              : costs_.of_loop(id) * graph::share(facts.invocations, facts.iterations) / 2);
}

double Forecast::of_speculation(LoopId id, std::uint64_t buffered_accesses) const {
  const double buffering = machine_.sync_cost * buffered_access_cost * buffered_accesses;
  const double speedup = on_real_cores(speedup_as_profiled(id, limit::Model::tls));
  return gain_of(id, team_for(id, (costs_.of_loop(id) + buffering) / speedup, 0), {});
}

/// `time` is what all invocations take on threads, once those have started.
Forecast::Team Forecast::team_for(LoopId id, double time, double copying) const {
  const double cost = costs_.of_loop(id);
  const double moving = moved_byte_cost * (1 - 1.0 / machine_.cores);  // the rest stays on its core
  const double exchanged = exchanged_.empty() ? 0 : exchanged_[id];
  return {1 - time / cost, fork_cost_ + copying, moving * exchanged / cost, moving * cache_bytes};
}

double Forecast::speedup_as_profiled(LoopId id, limit::Model model) const {
  return study_.speedup(id, model, limit::Times::chosen_cores);
}

/// Of independent iterations.
double Forecast::speedup_in_production(LoopId id, int collapsed) const {
  if (collapsed > 1) return speedup_of_nest(id, collapsed);
  const double even = 1.0 / machine_.cores;
  double serial = 0;
  double parallel = 0;
  for (const format::Index index : verdicts_.facts()[id].contexts) {
    const format::Context& context = verdicts_.run().context(index);
    // These are all shares of an invocation's serial time.
    const double growth = growth_[index].iterations;
    const double mean = graph::share(context.invocations, context.iterations) / growth;
    const double longest =
        std::max(graph::share(context.longest_iterations, context.work) / growth, mean);
    // It is not known how a grown count divides among the cores, so they wait half an iteration.
    const double divided = growth > 1 || verdicts_[id].verdict != analysis::Verdict::parallel
                               ? even + (1 - even) * longest / 2
                               : 1 / speedup_as_profiled(id, limit::Model::doacross);
    // Nor where an iteration that stands out has its turn, so half of the others come first.
    const double delay = longest > mean ? (1 - mean / longest) * even * (1 - longest) / 2 : 0;
    serial += costs_.of_context(index);
    parallel += costs_.of_context(index) * std::max(divided, longest + delay);
  }
  return limit::ratio(serial, parallel);
}

LoopId Forecast::innermost(LoopId id, int collapsed) const {
  const graph::Program& program = verdicts_.run().program();
  return program.loop_id(program.loop(id).function, program.loop(id).index + collapsed - 1);
}

/// The cores share the iterations of the innermost loop, and wait for half of a long one.
double Forecast::speedup_of_nest(LoopId id, int collapsed) const {
  const graph::Run& run = verdicts_.run();
  const double even = 1.0 / machine_.cores;
  double serial = 0;
  double parallel = 0;
  for (const format::Index index : verdicts_.facts()[innermost(id, collapsed)].contexts) {
    const format::Context& inner = run.context(index);
    format::Index outer = index;
    double growth = growth_[index].iterations;
    for (int level = 1; level < collapsed && run.context(outer).parent != format::none; ++level) {
      outer = run.context(outer).parent;
      growth *= growth_[outer].iterations;
    }
    const double longest = graph::share(inner.longest_iterations, inner.work) *
                           graph::share(run.context(outer).invocations, inner.invocations) / growth;
    serial += costs_.of_context(index);
    parallel += costs_.of_context(index) * std::max(even + (1 - even) * longest / 2, longest);
  }
  return limit::ratio(serial, parallel);
}

/// For each context its largest invocation, and the others.
std::vector<Forecast::Batch> Forecast::batches_of(LoopId id) const {
  const std::vector<format::Index>& contexts = verdicts_.facts()[id].contexts;
  double total = 0;  // more than the loop's cost if recursion puts one context within another
  for (const format::Index index : contexts) total += costs_.of_context(index);
  std::vector<Batch> batches;
  for (const format::Index index : contexts) {
    const format::Context& context = verdicts_.run().context(index);
    if (context.invocations == 0) continue;
    const double cost = costs_.of_context(index) / total * costs_.of_loop(id);
    const auto add = [&](double count, double iterations) {
      if (count <= 0) return;
      const double share = iterations / std::max<double>(context.iterations, 1);
      batches.push_back({count, iterations / count, cost * share / count, growth_[index]});
    };
    add(1, context.most_iterations);
    add(context.invocations - 1.0, context.iterations - context.most_iterations);
  }
  return batches;
}

/// Only where some profiled invocations would lose, since production is no smaller.
std::optional<SizeTest> Forecast::size_test(LoopId id, const openmp::Directive& directive,
                                            const Team& team) const {
  const graph::Program& program = verdicts_.run().program();
  const graph::Loop& loop = program.loop(id);
  const format::OpenMpLoop& notes = program.function(loop.function).loops[loop.index].openmp;
  if (!can_test_size(directive, notes)) return std::nullopt;
  // A trial in which the test fails would pass a wrong directive.
  if (machine_.verifies && directive.evidence == openmp::Evidence::observed) return std::nullopt;

  const double cost = costs_.of_loop(id);
  double exponent = 0;
  double lone_forks = 0;
  double lone_forks_later = 0;  // their weight if the input grows little
  for (const Batch& batch : batches_of(id)) {
    exponent += batch.growth.exponent * batch.count * batch.cost / cost;
    if (team.saving(batch.cost) >= 0) continue;
    lone_forks += batch.count * lone_fork_share * fork_cost_;
    lone_forks_later +=
        batch.count * lone_fork_share * fork_cost_ / std::sqrt(batch.growth.iterations);
  }
  if (lone_forks == 0) return std::nullopt;

  const graph::LoopFacts& facts =
      verdicts_.facts()[directive.counts_innermost ? innermost(id, directive.collapsed) : id];
  const double shortfall = team.break_even() / (cost / verdicts_.facts()[id].invocations);
  const double iterations =
      std::pow(shortfall, 1 / std::max(exponent, 1.0)) * facts.iterations / facts.invocations;
  const bool wants_copy = lone_forks > tolerable_loss * short_run_cost &&
                          lone_forks_later > tolerable_loss * costs_.of_run();
  return SizeTest{rounded(iterations), directive.needs_copy || (wants_copy && notes.text.end)};
}

/// A short run stands for a longer one, even where its sizes are constants or too small to tell
/// what they grow to.
bool Forecast::is_short_run() const {
  return !machine_.fork_cost && costs_.of_run() < short_run_cost;
}

double Forecast::planned_fork_cost() const {
  return is_short_run() ? std::max(negligible * costs_.of_run(), least_fork_cost) : fork_cost_;
}

bool Forecast::would_gain_by_sharing_team(LoopId id) const {
  double teams = 0;  // by their weight if the input grows little
  for (const Batch& batch : batches_of(id)) teams += batch.count / std::sqrt(batch.growth.cost);
  return teams * (1 - barrier_share) * planned_fork_cost() > least_gain_;
}

double Forecast::gain_of(LoopId id, Team team, const std::optional<SizeTest>& test) const {
  const double fork = planned_fork_cost();
  if (is_short_run()) team = {team.saved_share, team.start - fork_cost_ + fork};

  const double lone_fork = test && !test->needs_copy ? lone_fork_share * fork : 0;
  const auto gain_with = [&](double power_of_growth) {
    double gain = 0;
    for (const Batch& batch : batches_of(id)) {
      const double growth = std::pow(batch.growth.cost, power_of_growth);
      const double saving = team.saving(batch.cost * growth);
      gain += batch.count * (test && saving < 0 ? -lone_fork : saving) / growth;
    }
    return gain;
  };
  const double cautious_gain = gain_with(0.5);
  return test || cautious_gain > 0 ? (gain_with(1) + cautious_gain) / 2 : 0;
}

}  // namespace tbda::parallelize
