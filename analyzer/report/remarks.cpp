#include "analyzer/report/remarks.h"

#include <fmt/format.h>

#include <array>
#include <ostream>

#include "analyzer/render/colour.h"
#include "analyzer/render/text.h"
#include "analyzer/report/action_words.h"
#include "analyzer/verdicts/advice.h"
#include "analyzer/verdicts/witness.h"

namespace tbda::report {
namespace {

/// Containers have many small loops that nobody can act on.
constexpr double least_library_share = 0.05;

/// In the order of `analysis::Verdict`.
constexpr std::array<Rule, 5> verdict_rules{{
    {"parallel", "No iteration of the loop depends on another.",
     "The iterations can run in any order, given the clauses of the loop's directive. That is "
     "proved for all inputs, guarded by a test at run time, or only observed in the profiled runs, "
     "and the message says which.",
     "Add the directive and whatever else the message asks for, or let `tbda parallelize` write "
     "it. If the verdict "
     "is only observed, first make sure that it holds for your other inputs."},
    {"speculative", "Few iterations of the loop depend on another.",
     "A small share of the iterations had a conflict with an earlier one, so a plain OpenMP "
     "directive would be wrong.",
     "Remove the conflict that the message names, or try `tbda parallelize --speculate`."},
    {"sequential", "Many iterations of the loop depend on another.",
     "Iterations need the results of earlier ones, share hidden state such as that of I/O, or "
     "decide whether later ones run. The loop cannot run in parallel as it is written.",
     "Look at the conflict that the message names. `tbda report --loop ID` lists all of them."},
    {"unknown", "The run could not have shown a dependence in the loop.",
     "No conflict was seen, but the loop ran too few iterations, did something that TBDA cannot "
     "see, or lies in a partial profile.",
     "Remove the cause that the message names, and profile the program again."},
    {"not-run", "The loop was never reached.",
     "No profiled run arrived at the loop, so nothing is known of its dependences.",
     "Profile the program on an input that reaches the loop."},
}};

/// A loop in a system header stands at the user's call under which it did most of its work.
graph::Position place_of(const analysis::Verdicts& verdicts, graph::LoopId id) {
  const graph::Run& run = verdicts.run();
  const graph::Position position = run.program().loop(id).position;
  const std::vector<format::Index>& contexts = verdicts.facts()[id].contexts;
  if (!position.is_system() || contexts.empty()) return position;
  const auto work = [&](format::Index context) { return run.context(context).work; };
  return run.user_call(std::ranges::max(contexts, {}, work)).value_or(position);
}

Remark remark_with(const analysis::Verdicts& verdicts, graph::LoopId id,
                   std::vector<std::string> advice) {
  const analysis::Findings& findings = verdicts[id];
  const graph::Program& program = verdicts.run().program();
  const graph::Loop& loop = program.loop(id);
  const graph::Position position = place_of(verdicts, id);
  const std::string owner = loop.position.is_system()
                                ? " in " + function_in_words(program.function(loop.function).name)
                                : "";
  std::string text = fmt::format("loop {}{}, with {} of the work, is {}", id, owner,
                                 percent(verdicts.work_share(id)), verdict_in_words(findings));
  const std::string reason = findings.conflicts.empty()
                                 ? summary_of(findings)
                                 : conflict_in_full(verdicts, id, findings.conflicts.front());
  if (!reason.empty()) text += ": " + reason;

  Remark remark{&verdict_rules.at(static_cast<std::size_t>(findings.verdict)), {position, text}};
  if (!findings.conflicts.empty()) {
    for (const WitnessEnd& end : ends_of(verdicts.run(), findings.conflicts.front())) {
      remark.related.push_back(
          {end.position, fmt::format("the {}{} is here{}{}", end.order, end.role,
                                     end.calls.empty() ? "" : ", via ", end.calls)});
    }
  }
  if (loop.position.is_system())
    return remark;  // the advice would be on text that is not the user's
  for (std::string& sentence : advice) {
    remark.related.push_back({position, std::move(sentence)});
  }
  return remark;
}

}  // namespace

Remark remark_on(const analysis::Verdicts& verdicts, graph::LoopId id) {
  return remark_with(verdicts, id, advice_for(verdicts, id));
}

std::vector<Remark> remarks_on(const analysis::Verdicts& verdicts, const ActionPlan& plan,
                               const graph::Scope& scope) {
  std::vector<Remark> remarks;
  for (const graph::LoopId id : in_order_of(plan, verdicts, scope.loops())) {
    if (verdicts[id].verdict == analysis::Verdict::not_run) continue;
    const bool is_library = verdicts.run().program().loop(id).position.is_system();
    if (is_library && verdicts.work_share(id) < least_library_share) continue;
    Remark& remark =
        remarks.emplace_back(remark_with(verdicts, id, advice_for(verdicts, plan, id)));
    if (const auto number = plan.number_of(verdicts.run().program(), id)) {
      remark.note.text +=
          fmt::format("; step {} saves {} of the time on {}", *number,
                      saving_in_words(plan.steps[*number - 1]), counted(plan.cores, "core"));
      if (remarks.size() == 1 && plan.count(StepKind::ready) > 0)
        remark.note.text +=
            fmt::format(", and `tbda parallelize` gives a speedup of {:.2f}", plan.speedup);
    }
  }
  return remarks;
}

std::optional<graph::Position> place_for_run(const graph::Program& program) {
  std::optional<graph::Position> place;
  for (const format::Index index : program.listed_functions()) {
    const format::Function& function = program.function(index);
    if (!place || place->is_system() || function.name == "main") {
      place = graph::position_of(function, function.location);
    }
  }
  return place;
}

void write_as_gcc(const std::vector<Remark>& remarks, Sources& sources, std::ostream& out) {
  const auto write = [&](const Note& note, bool is_error, std::string_view indent) {
    const graph::Position& at = note.position;
    const std::string place =
        fmt::format("{}:{}:{}:", printable(sources.path_of(*at.file).string()), at.line,
                    std::max(at.column, 1U));
    out << painted(out, Colour::bold, place) << ' '
        << (is_error ? painted(out, Colour::red, "error:") : painted(out, Colour::blue, "note:"))
        << ' ' << indent << note.text << '\n';
  };
  for (const Remark& remark : remarks) {
    write(remark.note, remark.rule->is_error, "");
    for (const Note& note : remark.related) write(note, false, "  ");
  }
}

}  // namespace tbda::report
