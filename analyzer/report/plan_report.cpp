#include "analyzer/report/plan_report.h"

#include <fmt/format.h>

#include <sstream>

#include "analyzer/report/json.h"
#include "analyzer/report/text.h"

namespace tbda::report {
namespace {

using parallelize::Directive;
using parallelize::Refusal;

std::string_view evidence_of(const Directive& directive) {
  if (directive.construct == parallelize::Construct::speculative) return "checked";
  return directive.is_proved ? "proved" : "observed";
}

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
  for (const Directive& directive : report.directives())
    say(directive.loop, evidence_of(directive), directive.text);
  for (const Refusal& refusal : report.plan.refusals) say(refusal.loop, "declined", refusal.reason);
  if (report.verified) {
    for (const Refusal& refusal : report.verified->dropped)
      say(refusal.loop, "dropped", refusal.reason);
  }
  if (report.directives().empty()) {
    out << "No loop gets a directive; `tbda report` shows what holds them back.\n";
    return;
  }
  out << fmt::format(
      "{}; predicted speedup {:.2f} on {}", counted(report.directives().size(), "directive"),
      predicted_speedup(report.verdicts, report.directives()), counted(report.cores, "core"));
  if (report.verified) out << fmt::format(", measured {:.2f}", measured_speedup(*report.verified));
  out << ". Build with " << build_needs(report.directives()) << ".\n";
}

void write_plan_json(const PlanReport& report, std::ostream& out) {
  const auto loop_json = [&](graph::LoopId id) {
    return Json::object()
        .set("loop", id)
        .set_position(report.verdicts.run().program().loop(id).position)
        .set("work_share", report.verdicts.work_share(id));
  };
  const auto refusal_json = [&](const Refusal& refusal) {
    return loop_json(refusal.loop).set("reason", refusal.reason);
  };
  const std::optional<parallelize::Verified>& verified = report.verified;
  std::ostringstream patch;
  write_patch(report.directives(), patch);

  JsonDocument document(out);
  document.set("cores", report.cores);
  document.set("predicted_speedup", predicted_speedup(report.verdicts, report.directives()));
  document.set("measured_speedup", verified ? Json(measured_speedup(*verified)) : Json());
  document.start_list("directives");
  for (const Directive& directive : report.directives()) {
    document.push(loop_json(directive.loop)
                      .set("construct", name_of(directive.construct))
                      .set("directive", directive.text)
                      .set("evidence", evidence_of(directive)));
  }
  document.set("declined", Json::array(report.plan.refusals, refusal_json));
  document.set("dropped", verified ? Json::array(verified->dropped, refusal_json) : Json::array());
  document.set("patch", patch.str());
  document.finish();
}

}  // namespace tbda::report
