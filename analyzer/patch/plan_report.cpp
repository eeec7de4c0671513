#include "analyzer/patch/plan_report.h"

#include <fmt/format.h>

#include <sstream>

#include "analyzer/render/json.h"
#include "analyzer/render/text.h"
#include "analyzer/verdicts/advice.h"

namespace tbda::report {
namespace {

using parallelize::Edit;
using parallelize::Refusal;

std::string reason_of(const analysis::Verdicts& verdicts, const Refusal& refusal) {
  const analysis::Findings& findings = verdicts[refusal.loop];
  if (!refusal.reason.empty()) return refusal.reason;
  return fmt::format("it is {}: {}", name_of(findings.verdict), summary_of(findings));
}

constexpr double least_listed_share = 0.01;

double measured_speedup(const parallelize::Verified& verified) {
  return verified.serial_seconds / verified.parallel_seconds;
}

}  // namespace

void write_plan_summary(const PlanReport& report, std::ostream& out) {
  const auto say = [&](graph::LoopId id, std::string_view what, std::string_view detail) {
    out << fmt::format("{}: {} ({} of the work): {}\n",
                       file_and_line(report.verdicts.run().program().loop(id).position), what,
                       percent(report.verdicts.work_share(id)), printable(detail));
  };
  for (const Edit& edit : report.edits()) {
    const std::string test = edit.directive.needs_copy ? ", where " + test_of(edit.directive) : "";
    say(edit.loop, name_of(edit.directive.evidence), text_of(edit.directive) + test);
  }
  for (const graph::LoopId id : report.plan.given) {
    if (report.verdicts.work_share(id) >= least_listed_share)
      say(id, "given", report.verdicts.given().at(id)->notes->name);
  }
  for (const Refusal& refusal : report.plan.refusals)
    say(refusal.loop, "declined", reason_of(report.verdicts, refusal));
  if (report.verified) {
    for (const Refusal& refusal : report.verified->dropped)
      say(refusal.loop, "dropped", refusal.reason);
  }
  if (report.edits().empty() && report.plan.given.empty()) {
    out << "No loop gets a directive; `tbda report` shows what holds them back.\n";
    return;
  }
  const std::string given = report.plan.given.empty()
                                ? ""
                                : fmt::format(" beside the program's {}", report.plan.given.size());
  out << fmt::format("{}{}; predicted speedup {:.2f} on {}",
                     counted(report.edits().size(), "directive"), given,
                     predicted_speedup(report.verdicts, report.edits(), report.plan.given_gain),
                     counted(report.cores, "core"));
  if (report.verified) out << fmt::format(", measured {:.2f}", measured_speedup(*report.verified));
  out << ". Build with " << build_needs(report.edits()) << ".\n";
}

void write_plan_json(const PlanReport& report, std::ostream& out) {
  const auto loop_json = [&](graph::LoopId id) {
    return Json::object()
        .set("loop", id)
        .set_position(report.verdicts.run().program().loop(id).position)
        .set("work_share", report.verdicts.work_share(id));
  };
  const auto refusal_json = [&](const Refusal& refusal) {
    return loop_json(refusal.loop).set("reason", reason_of(report.verdicts, refusal));
  };
  const std::optional<parallelize::Verified>& verified = report.verified;
  std::ostringstream patch;
  write_patch(report.edits(), patch);

  JsonDocument document(out);
  document.set("cores", report.cores);
  document.set("predicted_speedup",
               predicted_speedup(report.verdicts, report.edits(), report.plan.given_gain));
  document.set("measured_speedup", verified ? Json(measured_speedup(*verified)) : Json());
  document.set("given", Json::array(report.plan.given, loop_json));
  document.start_list("directives");
  for (const Edit& edit : report.edits()) {
    const openmp::Directive& directive = edit.directive;
    const auto guards = directive.tests.begin() + std::ssize(edit.size_test);
    const auto condition = [&](const openmp::Words& tests) {
      return test_of(openmp::Directive{.is_fortran = directive.is_fortran, .tests = tests});
    };
    document.push(loop_json(edit.loop)
                      .set("construct", name_of(directive.construct))
                      .set("directive", text_of(directive))
                      .set("test", Json::name(condition({guards, directive.tests.end()})))
                      .set("size_test", Json::name(condition(edit.size_test)))
                      .set("assumptions", Json::array(directive.assumptions))
                      .set("rewrites", Json::array(directive.remarks))
                      .set("rests_on_callers", directive.rests_on_callers)
                      .set("evidence", name_of(directive.evidence)));
  }
  document.set("declined", Json::array(report.plan.refusals, refusal_json));
  document.set("dropped", verified ? Json::array(verified->dropped, refusal_json) : Json::array());
  document.set("patch", patch.str());
  document.finish();
}

}  // namespace tbda::report
