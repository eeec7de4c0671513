#include "polyhedral/planner/planner.h"

#include <fmt/format.h>

#include "polyhedral/planner/guard.h"
#include "polyhedral/planner/loops.h"
#include "polyhedral/planner/magnitudes.h"
#include "polyhedral/planner/refusal.h"
#include "polyhedral/planner/shapes.h"
#include "polyhedral/planner/sharing.h"
#include "polyhedral/planner/summary.h"
#include "polyhedral/planner/unit_strides.h"
#include "polyhedral/planner/whole_loop.h"
#include "runtime/threads/abi.h"

namespace tbda::polyhedral::planner {
namespace {

using format::nest::Plan;

constexpr std::uint64_t nest_budget = 1'500'000;  // in isl's operations
constexpr std::size_t most_fused_tasks = 8;
constexpr double least_gain = 1.2;
constexpr double least_harmless_gain = 0.95;
constexpr std::int64_t cycles_for_sure_gain = 30 * threads::least_cycles;
constexpr double least_gain_by_fusing = 1.1;
constexpr std::int64_t least_trips = 16;
constexpr std::int64_t bytes_beyond_cache = 4 << 20;

void add_multipliers(Request& request) {
  for (format::Block& block : request.region.blocks) {
    for (format::Access& access : block.accesses)
      access.multipliers = request.multipliers[access.reference];
  }
}

/// Copies the formulas that the steps use into the plan.
class Export {
 public:
  Export(const Formulas& formulas, Plan& plan) : formulas_(formulas), plan_(plan) {}

  void add(Steps& steps) {
    for (Step& step : steps) {
      for (Index& formula : step.formulas) formula = add(formula);
      add(step.body);
      add(step.otherwise);
    }
  }

 private:
  Index add(Value value) {
    if (const auto found = indices_.find(value); found != indices_.end()) return found->second;
    format::Expression expression = formulas_[value];
    if (expression.op == Opcode::data) throw Refusal{"its numbers are too large"};
    for (Index& operand : expression.operands) operand = add(operand);
    plan_.formulas.push_back(std::move(expression));
    return indices_[value] = plan_.formulas.size() - 1;
  }

  const Formulas& formulas_;
  Plan& plan_;
  std::map<Value, Index> indices_;
};

struct Schedule {
  Band root;
  Times times;
};

Schedule best_schedule(Body& body, const isl::union_map& dependences) {
  const auto with = [&](Fusion fusion) {
    Schedule schedule{find_bands(body, dependences, fusion), {}};
    schedule.times = choose_shapes(schedule.root, body);
    return schedule;
  };
  const Request& request = body.request();
  if (request.options.ignores_cost)
    return with(request.region.blocks.size() % 2 == 0 ? Fusion::least : Fusion::most);
  Schedule apart = with(Fusion::least);
  if (body.tasks().size() > most_fused_tasks || body.shared_reads().is_empty()) return apart;
  Schedule fused = with(Fusion::most);
  return std::move(fused.times.large * least_gain_by_fusing < apart.times.large ? fused : apart);
}

/// What an input must have for the new schedule to pay.
Demands demands_on_size(const Plan& plan, const Loops& loops, Body& body) {
  Formulas& formulas = body.formulas();
  const Task& task = heaviest_of(body.tasks());
  Demands demands;
  const auto demand = [&](std::int64_t least, Value size) {
    demands.conditions.push_back(
        {formulas.at_most(formulas.constant(least), size), "size", "its loops are too short"});
  };
  for (int depth = 0; depth < task.depth(); ++depth) {
    if (task.grows[depth]) demand(least_trips, formulas.extent_of(task.domain, depth));
  }
  if (plan.gain < least_gain) {  // only threads gain
    demand(plan.gain < least_harmless_gain ? cycles_for_sure_gain : threads::least_cycles,
           loops.shared_cycles);
  } else if (plan.is_for_large_data) {
    demands.least_bytes = bytes_beyond_cache;
  }
  return demands;
}

/// The steps start with a guard's.
void export_steps(Steps steps, const Request& request, Formulas& formulas, Plan& plan) {
  steps.front().formulas = {formulas.constant(safe_limit(request, formulas, steps))};
  Export(formulas, plan).add(steps);
  plan.steps = std::move(steps);
}

void fill_for_whole_loop(Plan& plan, const Request& request, isl::ctx ctx) {
  test_whole_loop(request, ctx, [&](Guard guard, Formulas& formulas) {
    plan.tests = guard.tests;
    plan.doubts = guard.doubts;
    export_steps(std::move(guard.steps), request, formulas, plan);
    plan.trips = plan.steps.back().formulas[0];
  });
}

void fill(Plan& plan, Request& request, bool wants_steps, isl::ctx ctx) {
  assume_unit_strides(request, ctx);
  const Structure structure(request.function, request.region);
  const Scop scop(ctx, structure, {});
  Body body(request, scop);
  const isl::union_map dependences = body.dependences();
  const Schedule schedule = best_schedule(body, dependences);
  const Times before = time_as_written(body, dependences);
  plan.gain = before.large / schedule.times.large;

  const bool shares = can_share(schedule.root, body) && plan.gain * least_gain > 1;
  if (plan.gain < least_gain && !shares && !request.options.ignores_cost) {
    plan.is_modelled = true;
    throw Refusal{fmt::format("its best schedule would run {:.2f} times as fast", plan.gain)};
  }
  if (!wants_steps) return;
  ScratchCopies copies(body);
  const Loops loops = write_loops(schedule.root, body, copies);
  plan.is_for_large_data =
      plan.gain < least_gain || (before.small <= schedule.times.small && !shares);
  Demands demands = request.options.ignores_cost ? Demands() : demands_on_size(plan, loops, body);
  demands.measured = copies.arrays();
  Guard guard = build_guard(request, scop, body.formulas(), demands);
  if (!guard.doubts.empty()) throw Refusal{"a subscript is not affine"};
  Steps steps = std::move(guard.steps);
  for (const Steps& more : {copies.allocate(guard.offsets), loops.steps})
    steps.insert(steps.end(), more.begin(), more.end());

  plan.changes = summarise(schedule.root, body, copies, steps);
  plan.tests = guard.tests;
  export_steps(std::move(steps), request, body.formulas(), plan);
}

Plan plan_for(Request request, bool wants_steps) {
  Plan plan;
  Workspace workspace;
  const auto work = [&] {
    try {
      add_multipliers(request);
      request.whole.least_trips > 0 ? fill_for_whole_loop(plan, request, workspace.ctx())
                                    : fill(plan, request, wants_steps, workspace.ctx());
    } catch (const Refusal& refusal) {
      plan.obstacle = refusal.reason;
    } catch (const Unwieldy&) {
      plan.obstacle = "its numbers are too large";
    }
  };
  return workspace.within(nest_budget, work) ? plan : Plan{"isl takes more than its budget"};
}

}  // namespace

Plan make_plan(Request request) { return plan_for(std::move(request), true); }

std::optional<double> expected_gain(Request request) {
  const Plan plan = plan_for(std::move(request), false);
  return plan.obstacle.empty() ? std::optional(plan.gain) : std::nullopt;
}

}  // namespace tbda::polyhedral::planner
