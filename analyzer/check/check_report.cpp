#include "analyzer/check/check_report.h"

#include <fmt/format.h>

#include <ostream>

#include "analyzer/check/fault_words.h"
#include "analyzer/render/colour.h"
#include "analyzer/render/table.h"
#include "analyzer/render/text.h"

namespace tbda::check {
namespace {

using graph::LoopId;
using report::file_and_line;
using report::Json;
using report::printable;
using report::Rule;

constexpr std::size_t most_shown_faults = 3;  // of one directive, in the text
constexpr std::array statuses{Status::wrong, Status::not_checked, Status::proved, Status::observed,
                              Status::not_run};

constexpr Rule wrong_directive{
    "wrong-directive", "A directive promises what the run has shown to be false.",
    "The run had two accesses that the directive lets happen at once, or a clause that loses a "
    "value. The result can "
    "depend on the number of threads and on their timing.",
    "Look at the two places that the message links, and make the change that it names.", true};

constexpr Rule unchecked_directive{
    "not-checked", "The run could not have shown a fault of this directive.",
    "The directive ran, but the run did not see all that it does.",
    "Remove the cause that the message names, and profile the program again."};

constexpr Rule needless_clause{"needless-clause", "A data-sharing clause could go.",
                               "The clause costs a copy that the construct has no use for.",
                               "Remove or weaken the clause."};

constexpr Rule no_directive{
    "no-directive", "A hot parallel loop has no directive.",
    "The loop has at least 1% of the work, no conflict, and runs on one thread.",
    "`tbda parallelize` writes its directive where that is safe and pays."};

constexpr Rule failed_check{
    "check-failed", "The check could not be made.",
    "The profile is partial, or none of its directives could be judged.",
    "Remove the cause that the message names, and profile the whole run again.", true};

std::string heading_of(const Judgement& judgement) {
  const std::string name = "`" + printable(judgement.given->notes->name) + "`";
  return judgement.status == Status::wrong
             ? name + " is wrong"
             : name + " is not checked: " + printable(judgement.reason);
}

std::string undirected_in_words(const analysis::Verdicts& verdicts, LoopId id) {
  return fmt::format("this loop has {} of the work and is parallel ({}), but has no threads",
                     report::percent(verdicts.work_share(id)), verdicts[id].assurance());
}

void write_touch(const Touch& touch, const std::string& words, report::Sources& sources,
                 std::ostream& out) {
  out << fmt::format("    {}: {}\n", file_and_line(touch.position), words);
  if (const auto line = sources.line(*touch.position.file, touch.position.line)) {
    const std::size_t start = std::min(line->find_first_not_of(' '), line->size());
    out << "      | " << report::shortened(line->substr(start), 90) << '\n';
  }
}

void write_judgement(const Check& check, const Judgement& judgement, report::Sources& sources,
                     std::ostream& out) {
  const graph::GivenDirective& given = *judgement.given;
  const report::Colour colour =
      judgement.status == Status::wrong ? report::Colour::red : report::Colour::bold;
  out << '\n'
      << file_and_line(given.position) << ": " << painted(out, colour, heading_of(judgement))
      << '\n';
  for (const Fault& fault :
       std::span(judgement.faults).first(std::min(judgement.faults.size(), most_shown_faults))) {
    std::string problem = problem_in_words(fault, given);
    problem[0] = static_cast<char>(std::toupper(problem[0]));
    out << report::wrapped(problem + ".", "  ");
    write_touch(fault.source, source_in_words(fault), sources, out);
    write_touch(fault.sink, sink_in_words(fault), sources, out);
    out << report::wrapped(remedy_in_words(fault, given, check.verdicts), "    ");
  }
  if (judgement.faults.size() > most_shown_faults)
    out << "  --format=json lists "
        << report::counted(judgement.faults.size() - most_shown_faults, "more fault") << ".\n";
}

Json touch_json(const Touch& touch, const std::string& words) {
  return Json::object()
      .set_position(touch.position)
      .set("access", touch.is_write ? "write" : "read")
      .set("iteration", touch.iteration)
      .set("text", words);
}

Json fault_json(const Check& check, const graph::GivenDirective& given, const Fault& fault) {
  return Json::object()
      .set("kind", name_of(fault.kind))
      .set("variable", Json::name(fault.variable))
      .set("storage", Json::name(fault.storage))
      .set("source", touch_json(fault.source, source_in_words(fault)))
      .set("sink", touch_json(fault.sink, sink_in_words(fault)))
      .set("problem", problem_in_words(fault, given))
      .set("remedy", remedy_in_words(fault, given, check.verdicts));
}

Json judgement_json(const Check& check, const Judgement& judgement) {
  const graph::GivenDirective& given = *judgement.given;
  const auto fault = [&](const Fault& one) { return fault_json(check, given, one); };
  return Json::object()
      .set_position(given.position)
      .set("function", given.function->name)
      .set("directive", given.notes->name)
      .set("loop", given.loops.empty() ? Json() : Json(given.loops[0]))
      .set("status", name_of(judgement.status))
      .set("reason", Json::name(judgement.reason))
      .set("witness", judgement.faults.empty() ? Json() : fault(judgement.faults.front()))
      .set("faults", Json::array(judgement.faults, fault))
      .set("needless", Json::array(judgement.needless));
}

}  // namespace

void write_text(const Check& check, bool lists_all, report::Sources& sources, std::ostream& out) {
  std::vector<std::string> counts;
  for (const Status status : statuses) {
    if (check.count(status) > 0)
      counts.push_back(fmt::format("{} {}", report::grouped(check.count(status)), name_of(status)));
  }
  out << report::counted(check.judgements.size(), "directive")
      << fmt::format("{}{}\n", counts.empty() ? "" : ": ", fmt::join(counts, ", "));
  if (check.count(Status::observed) > 0)
    out << "An observed one had no fault on this input, under any schedule.\n";

  for (const Status status : {Status::wrong, Status::not_checked}) {
    for (const Judgement& judgement : check.judgements) {
      if (judgement.status == status) write_judgement(check, judgement, sources, out);
    }
  }
  std::string advice;
  for (const Judgement& judgement : check.judgements) {
    for (const std::string& sentence : judgement.needless)
      advice += fmt::format("{}: {}\n", file_and_line(judgement.given->position), sentence);
  }
  for (const LoopId id : check.undirected) {
    advice +=
        fmt::format("{}: {}\n", file_and_line(check.verdicts.run().program().loop(id).position),
                    undirected_in_words(check.verdicts, id));
  }
  if (!advice.empty()) out << '\n' << advice;

  report::Table table("<<<<", {"PLACE", "FUNCTION", "DIRECTIVE", "STATUS"});
  for (const auto& [given, status, faults, reason, needless] : check.judgements) {
    table.add({file_and_line(given->position),
               report::shortened(report::function_in_words(given->function->name), 32),
               given->notes->name, std::string(name_of(status))});
  }
  if (lists_all && !check.judgements.empty()) table.write(out << '\n');
  if (const std::string failure = check.failure(); !failure.empty())
    out << "\nThe check fails: " << failure << ".\n";
}

void write_json(const Check& check, std::ostream& out) {
  const analysis::Verdicts& verdicts = check.verdicts;
  Json totals = Json::object();
  for (const Status status : statuses) totals.set(name_of(status), check.count(status));
  report::JsonDocument document(out);
  document.set("passed", check.failure().empty());
  document.set("gaps", Json::array(verdicts.run().profile().gaps));
  document.set("totals", totals);
  document.start_list("directives");
  for (const Judgement& judgement : check.judgements)
    document.push(judgement_json(check, judgement));
  document.start_list("undirected");
  for (const LoopId id : check.undirected) {
    document.push(Json::object()
                      .set("loop", id)
                      .set_position(verdicts.run().program().loop(id).position)
                      .set("work_share", verdicts.work_share(id))
                      .set("evidence", verdicts[id].assurance()));
  }
  document.finish();
}

std::vector<report::Remark> remarks_on(const Check& check) {
  const graph::Program& program = check.verdicts.run().program();
  std::vector<report::Remark> remarks;
  for (const Judgement& judgement : check.judgements) {
    const graph::GivenDirective& given = *judgement.given;
    for (const Fault& fault : judgement.faults) {
      const std::string text =
          fmt::format("{}: {}. {}", heading_of(judgement), problem_in_words(fault, given),
                      remedy_in_words(fault, given, check.verdicts));
      remarks.push_back({&wrong_directive,
                         {given.position, text},
                         {{fault.source.position, source_in_words(fault)},
                          {fault.sink.position, sink_in_words(fault)}}});
    }
    if (judgement.status == Status::not_checked)
      remarks.push_back({&unchecked_directive, {given.position, heading_of(judgement)}});
    for (const std::string& sentence : judgement.needless)
      remarks.push_back({&needless_clause, {given.position, sentence}});
  }
  for (const LoopId id : check.undirected)
    remarks.push_back(
        {&no_directive, {program.loop(id).position, undirected_in_words(check.verdicts, id)}});
  const std::optional<graph::Position> place = report::place_for_run(program);
  if (!check.failure().empty() && check.count(Status::wrong) == 0 && place)
    remarks.push_back({&failed_check, {*place, "the check fails: " + check.failure()}});
  return remarks;
}

}  // namespace tbda::check
