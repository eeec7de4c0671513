#include "analyzer/page/plan_data.h"

#include <algorithm>

#include "analyzer/render/text.h"
#include "analyzer/report/action_words.h"
#include "analyzer/verdicts/directive_advice.h"

namespace tbda::report {
namespace {

using analysis::Verdict;
using graph::LoopId;

Json change_json(const FileChange& change) {
  const auto line_json = [](const parallelize::PatchLine& line) {
    std::string text = line.text;
    std::ranges::replace(text, '\t', ' ');
    return Json::array().push(std::string(1, line.mark)).push(line.number).push(printable(text));
  };
  return Json::object()
      .set("file", printable(change.file))
      .set("lines", Json::array(change.lines, line_json));
}

Json step_json(const Page& page, LoopId id) {
  const std::optional<std::size_t> number = page.plan.number_of(page.verdicts.run().program(), id);
  if (!number) return {};
  const Step& step = page.plan.steps[*number - 1];
  return Json::object()
      .set("number", *number)
      .set("saving", saving_in_words(step))
      .set("changes", Json::array(step.changes, change_json));
}

}  // namespace

Json page_plan_json(const Page& page) {
  constexpr std::size_t least_rows = 8;
  const graph::Program& program = page.verdicts.run().program();
  Json rows = Json::array();
  for (std::size_t count = 0;
       const LoopId id : in_order_of(page.plan, page.verdicts, page.scope.loops())) {
    if (page.verdicts[id].verdict == Verdict::not_run) break;
    if (++count > least_rows && !page.plan.number_of(program, id)) break;
    rows.push(
        Json::object().set("loop", id).set("needs", needs_in_words(page.verdicts, page.plan, id)));
  }
  return Json::object()
      .set("sentences", Json::array(plan_in_words(page.verdicts, page.plan, page.profile)))
      .set("rows", std::move(rows));
}

void add_page_advice(const Page& page, LoopId id, Json& loop) {
  const analysis::Findings& findings = page.verdicts[id];
  const bool is_parallel = findings.verdict == Verdict::parallel;
  const bool is_untried = is_parallel && !findings.directive && !page.analysed.contains(id);
  Json evidence;
  if (is_parallel) evidence = is_untried && !findings.is_sampled ? "untried" : findings.assurance();

  std::vector<std::string> advice;
  if (!is_untried) advice = advice_for(page.verdicts, page.plan, id);
  Json directive;
  if (const auto line = std::ranges::find_if(advice, is_directive_line); line != advice.end()) {
    const graph::Program& program = page.verdicts.run().program();
    directive = fit_to_paste(*line, program.function(program.loop(id).function));
    advice.erase(line);
  }
  loop.set("evidence", std::move(evidence))
      .set("advice", Json::array(advice))
      .set("directive", std::move(directive))
      .set("step", step_json(page, id));
}

}  // namespace tbda::report
