#include "analyzer/report/action_plan.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "analyzer/core/names.h"
#include "analyzer/limit/cost_table.h"
#include "analyzer/patch/plan.h"
#include "analyzer/verdicts/directive_advice.h"
#include "analyzer/verdicts/nesting.h"
#include "runtime/format/error.h"

namespace tbda::report {
namespace {

using analysis::Verdicts;
using graph::LoopId;
using parallelize::Edit;

/// Less is not worth a person's time.
constexpr double least_blocked_saving = 0.01;
constexpr double least_reviewed_saving = 0.002;

/// A serial copy that only makes a small loop faster is the patch's own affair.
openmp::Directive as_advised(const Edit& edit) {
  openmp::Directive directive = edit.directive;
  if (directive.tests == edit.size_test) directive.needs_copy = false;
  return directive;
}

class StepFinder {
 public:
  StepFinder(const Verdicts& verdicts, std::uint32_t cores)
      : verdicts_(verdicts), costs_(verdicts), plan_{cores} {}

  ActionPlan find() && {
    const parallelize::Plan safe = parallelize::draft_plan(verdicts_, {.cores = plan_.cores});
    for (const Edit& edit : safe.edits)
      plan_.steps.push_back({edit.loop, StepKind::ready, share_of(edit.gain), as_advised(edit)});
    plan_.speedup = parallelize::predicted_speedup(verdicts_, safe.edits, safe.given_gain);
    plan_.threaded = safe.threaded;
    plan_.has_given = !safe.given.empty();
    planned_.insert(safe.threaded.begin(), safe.threaded.end());
    add_refusals(safe);
    if (std::ranges::any_of(verdicts_.run().program().listed_loops(),
                            [&](LoopId id) { return is_observed(verdicts_[id].directive); }))
      add_reviews(safe);
    add_blocked();
    std::ranges::stable_sort(plan_.steps, std::greater(), &Step::saving);
    return std::move(plan_);
  }

 private:
  static bool is_observed(const std::optional<openmp::Directive>& directive) {
    return directive && directive->evidence == openmp::Evidence::observed;
  }

  double share_of(double cost) const { return cost / std::max(costs_.of_run(), 1.0); }

  void add_refusals(const parallelize::Plan& plan) {
    for (const auto& [loop, reason] : plan.refusals) {
      if (verdicts_[loop].directive) plan_.declined[loop] = reason;
    }
  }

  /// Such a step saves only what it gains over the ready ones within it, whose place it takes.
  void add_reviews(const parallelize::Plan& safe) {
    const parallelize::Plan trusting =
        parallelize::draft_plan(verdicts_, {.cores = plan_.cores, .trusts_runs = true});
    add_refusals(trusting);
    for (const Edit& edit : trusting.edits) {
      if (edit.directive.evidence != openmp::Evidence::observed || planned_.contains(edit.loop))
        continue;
      double gain = edit.gain;
      for (const Edit& inner : safe.edits) {
        if (loop_around(verdicts_, inner.loop, [&](LoopId id) { return id == edit.loop; }))
          gain -= inner.gain;
      }
      if (share_of(gain) < least_reviewed_saving) {
        plan_.declined[edit.loop] = "it would gain too little to be worth a review";
        continue;
      }
      plan_.steps.push_back({edit.loop, StepKind::review, share_of(gain), as_advised(edit)});
      plan_.reviewed_speedup =
          parallelize::predicted_speedup(verdicts_, trusting.edits, trusting.given_gain);
    }
    planned_.insert(trusting.threaded.begin(), trusting.threaded.end());
  }

  bool is_held_back(LoopId id) {
    const auto [entry, is_new] = is_held_back_.try_emplace(id);
    if (is_new) {
      entry->second = !verdicts_[id].directive && verdicts_.facts()[id].most_iterations > 1 &&
                      state_between_steps(verdicts_, id) == nullptr;
    }
    return entry->second;
  }

  /// What holds it back is its form, or calls that could stand elsewhere, and not its data.
  bool is_easy_to_free(LoopId id) const {
    return std::ranges::all_of(verdicts_[id].conflicts, [](const analysis::Conflict& conflict) {
      return conflict.kind == analysis::ConflictKind::io ||
             conflict.kind == analysis::ConflictKind::hidden_state;
    });
  }

  /// The cost that no planned loop covers goes to the innermost loop that is held back. But one
  /// that is easy to free keeps all that is within it.
  void add_blocked() {
    const graph::Run& run = verdicts_.run();
    struct Owner {
      LoopId loop = 0;  // 0 for none
      bool is_planned = false;
    };
    std::vector<Owner> owners;  // by context
    std::map<LoopId, double> serial_costs;
    for (const format::Context& context : run.profile().contexts) {
      const format::Index index = owners.size();
      Owner owner = context.parent != format::none ? owners[context.parent] : Owner();
      if (context.is_loop() && !owner.is_planned) {
        const LoopId id = run.open_loops(index).back();
        const bool is_kept = owner.loop != 0 && is_easy_to_free(owner.loop);
        const Owner before = owner;
        if (planned_.contains(id)) {
          owner = {0, true};
        } else if (!is_kept && is_held_back(id)) {
          owner.loop = id;
        }
        serial_costs[before.loop] -= costs_.of_context(index);
        serial_costs[owner.loop] += costs_.of_context(index);
      }
      owners.push_back(owner);
    }
    serial_costs.erase(0);
    for (const auto& [id, cost] : serial_costs) {
      const double threads = std::min<double>(plan_.cores, verdicts_.facts()[id].most_iterations);
      const double saving = share_of(cost) * (1 - 1 / threads);
      if (saving >= least_blocked_saving && !plan_.number_of(run.program(), id))
        plan_.steps.push_back({id, StepKind::blocked, saving});
    }
  }

  const Verdicts& verdicts_;
  const limit::CostTable costs_;
  ActionPlan plan_;
  std::set<LoopId> planned_;  // those that get threads, with or without a review
  std::map<LoopId, bool> is_held_back_;
};

std::vector<FileChange> changes_of(const Edit& edit) {
  std::vector<FileChange> changes;
  std::vector<const parallelize::SourceText*> sources;  // the loop's own comes first
  for (const auto& [source, insertion] : edit.insertions) {
    if (std::ranges::count(sources, source) == 0) sources.push_back(source);
  }
  const auto by_file = parallelize::insertions_of({edit});
  for (const parallelize::SourceText* source : sources) {
    if (!by_file.contains(source)) continue;
    const std::string relative = std::filesystem::proximate(source->path());
    changes.push_back({relative.starts_with("../") ? source->path() : relative,
                       source->changed_lines(by_file.at(source))});
  }
  return changes;
}

}  // namespace

std::optional<std::size_t> ActionPlan::number_of(const graph::Program& program, LoopId id) const {
  const graph::Loop& loop = program.loop(id);
  for (std::size_t at = 0; at < steps.size(); ++at) {
    const graph::Loop& planned = program.loop(steps[at].loop);
    const bool is_twin = planned.function != loop.function &&
                         planned.position.line == loop.position.line &&
                         planned.position.key() == loop.position.key();
    if (planned.id == id || (is_twin && steps[at].directive)) return at + 1;
  }
  return std::nullopt;
}

std::size_t ActionPlan::count(StepKind kind) const {
  return std::ranges::count(steps, kind, &Step::kind);
}

ActionPlan make_action_plan(const Verdicts& verdicts, std::uint32_t cores) {
  return StepFinder(verdicts, cores).find();
}

void add_changes(const Verdicts& verdicts, const std::string& source_folder, ActionPlan& plan) {
  for (const StepKind kind : {StepKind::ready, StepKind::review}) {
    const auto needs_lines = [&](const Step& step) {
      return step.kind == kind && step.directive && !extras_of(*step.directive).empty();
    };
    if (std::ranges::none_of(plan.steps, needs_lines)) continue;
    try {
      const parallelize::Plan patch = parallelize::make_plan(
          verdicts, {.cores = plan.cores, .trusts_runs = kind == StepKind::review}, source_folder);
      for (Step& step : plan.steps) {
        const auto edit = std::ranges::find(patch.edits, step.loop, &Edit::loop);
        if (needs_lines(step) && edit != patch.edits.end()) step.changes = changes_of(*edit);
      }
    } catch (const Error&) {  // the source has changed, which a report says where it would quote it
      return;
    }
  }
}

std::vector<LoopId> in_order_of(const ActionPlan& plan, const Verdicts& verdicts,
                                std::vector<LoopId> loops) {
  std::map<LoopId, std::size_t> ranks;
  for (const Step& step : plan.steps) ranks.emplace(step.loop, plan.steps.size() - ranks.size());
  std::ranges::stable_sort(loops, std::greater(), [&](LoopId id) {
    const graph::LoopFacts& facts = verdicts.facts()[id];
    return std::tuple(ranks.contains(id) ? ranks.at(id) : 0, facts.work, facts.invocations > 0);
  });
  return loops;
}

std::string_view name_of(StepKind kind) { return graph::pick(kind, "ready", "review", "blocked"); }

}  // namespace tbda::report
