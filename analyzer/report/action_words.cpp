#include "analyzer/report/action_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analyzer/patch/edit.h"
#include "analyzer/render/text.h"
#include "analyzer/verdicts/advice.h"
#include "analyzer/verdicts/directive_advice.h"
#include "analyzer/verdicts/nesting.h"

namespace tbda::report {
namespace {

using analysis::Verdicts;
using graph::LoopId;

/// "step 3", "steps 1-4, 7"
std::string steps_in_words(const ActionPlan& plan, StepKind kind) {
  std::vector<format::Lines> ranges;
  for (std::uint32_t number = 1; number <= plan.steps.size(); ++number) {
    if (plan.steps[number - 1].kind != kind) continue;
    if (ranges.empty() || ranges.back().last + 1 < number) ranges.push_back({number, number});
    ranges.back().last = number;
  }
  constexpr std::size_t most_ranges = 6;
  if (ranges.size() > most_ranges) return fmt::format("{} of the steps", plan.count(kind));
  return (plan.count(kind) > 1 ? "steps " : "step ") + in_words(ranges);
}

/// Those that have a Fortran local which -fopenmp would move to the stack.
std::vector<std::string> procedures_that_need_saves(const Verdicts& verdicts) {
  std::set<std::string> names;
  for (const format::Function& function : verdicts.run().profile().functions) {
    for (const format::MovedLocal& local : function.openmp.moved_locals) {
      if (verdicts.builder().program().can_save(function, local))
        names.insert(function_in_words(function.name));
    }
  }
  return {names.begin(), names.end()};
}

const Step* step_for(const Verdicts& verdicts, const ActionPlan& plan, LoopId id) {
  const std::optional<std::size_t> number = plan.number_of(verdicts.run().program(), id);
  return number ? &plan.steps[*number - 1] : nullptr;
}

std::optional<LoopId> threaded_around(const Verdicts& verdicts, const ActionPlan& plan, LoopId id) {
  return loop_around(
      verdicts, id, [&](LoopId outer) { return std::ranges::binary_search(plan.threaded, outer); });
}

}  // namespace

std::vector<std::string> plan_in_words(const Verdicts& verdicts, const ActionPlan& plan,
                                       std::string_view profile) {
  const std::string command = fmt::format(
      "tbda parallelize {}{}", printable(profile),
      plan.cores != parallelize::Machine().cores ? fmt::format(" --cores {}", plan.cores) : "");
  const std::string cores = counted(plan.cores, "core");
  std::vector<std::string> sentences;
  if (plan.has_given) {
    sentences.push_back(
        fmt::format("The program's own directives count as given; `tbda check {}` judges them.",
                    printable(profile)));
  }
  if (plan.count(StepKind::ready) > 0) {
    sentences.push_back(fmt::format(
        "The program can run {:.2f} times as fast on {}, as predicted for a larger input.",
        plan.speedup, cores));
    sentences.push_back(fmt::format(
        "`{} --apply` does {}, in a way that is right for every input. Then build with -fopenmp.",
        command, steps_in_words(plan, StepKind::ready)));
  } else if (plan.has_given) {
    sentences.push_back(
        fmt::format("With them it can run {:.2f} times as fast on {} as on one, as predicted for a "
                    "larger input.",
                    plan.speedup, cores));
  } else {
    sentences.push_back(fmt::format(
        "No loop has a proved directive that would pay on {}: the speedup is 1.", cores));
  }
  if (plan.reviewed_speedup) {
    sentences.push_back(fmt::format(
        "With {} the speedup is {:.2f}, but only the profiled run supports that. Check what is "
        "assumed there, and then run `{} --observed --apply`.",
        steps_in_words(plan, StepKind::review), *plan.reviewed_speedup, command));
  }
  if (plan.count(StepKind::blocked) > 0) {
    sentences.push_back(fmt::format("For {}, change the code as advised, and profile it again.",
                                    steps_in_words(plan, StepKind::blocked)));
  }
  const std::vector<std::string> saving = procedures_that_need_saves(verdicts);
  if (!saving.empty() && plan.steps.size() > plan.count(StepKind::blocked)) {
    sentences.push_back(fmt::format(
        "-fopenmp would move large arrays of {} to the stack, so the patch also gives them SAVE.",
        listed(saving)));
  }
  return sentences;
}

std::string fit_to_paste(const std::string& directive, const format::Function& function) {
  constexpr std::string_view sentinel = "!$omp ";
  const std::size_t longest = function.openmp.is_fixed_form ? 72 : 100;
  if (!directive.starts_with(sentinel) || directive.size() <= longest) return directive;
  const std::vector<std::string> lines = parallelize::fortran_directive(
      directive.substr(sentinel.size()), "", function.openmp.is_fixed_form);
  return fmt::to_string(fmt::join(lines, "\n"));
}

std::string saving_in_words(const Step& step) {
  return (step.kind == StepKind::blocked ? "up to " : "") + percent(step.saving);
}

std::string needs_in_words(const Verdicts& verdicts, const ActionPlan& plan, LoopId id) {
  const analysis::Findings& findings = verdicts[id];
  const Step* step = step_for(verdicts, plan, id);
  if (step != nullptr && step->directive) {
    std::vector<std::string> needs = extras_of(*step->directive);
    if (step->kind == StepKind::review) needs.insert(needs.begin(), "a review");
    needs.emplace_back("a directive");
    return "needs " + listed(needs);
  }
  if (findings.verdict != analysis::Verdict::parallel) {
    return state_between_steps(verdicts, id) != nullptr ? "steps through time: leave it serial"
                                                        : summary_of(findings);
  }
  if (const std::optional<LoopId> outer = threaded_around(verdicts, plan, id))
    return fmt::format("runs within loop {}", *outer);
  if (verdicts.facts()[id].most_iterations < 2) return "never had two iterations";
  if (!findings.directive) return printable("no directive: " + findings.no_directive);
  return "not worth threads of its own";
}

std::vector<std::string> advice_for(const Verdicts& verdicts, const ActionPlan& plan, LoopId id) {
  if (const Step* step = step_for(verdicts, plan, id); step != nullptr && step->directive)
    return advice_for(verdicts, id, *step->directive);
  if (const graph::GivenDirective* given = verdicts.given().at(id))
    return {fmt::format("It has `{}` already, which `tbda check` judges.",
                        printable(given->notes->name))};
  std::vector<std::string> advice = advice_for(verdicts, id);
  if (!verdicts[id].directive || !can_use_threads(verdicts, id)) return advice;
  std::string reason = "it would save too little";
  if (const std::optional<LoopId> outer = threaded_around(verdicts, plan, id)) {
    reason = fmt::format("it runs within loop {}, which gets the threads", *outer);
  } else if (plan.declined.contains(id)) {
    reason = plan.declined.at(id);
  }
  // What the directive needs stays first.
  const auto directive = std::ranges::find_if(advice, is_directive_line);
  advice.insert(directive, printable("The plan leaves it serial: " + reason + "."));
  return advice;
}

}  // namespace tbda::report
