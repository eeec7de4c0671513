#include "analyzer/verdicts/loop_text.h"

#include <fmt/format.h>

#include <ostream>

#include "analyzer/core/frequency.h"
#include "analyzer/render/colour.h"
#include "analyzer/render/table.h"
#include "analyzer/render/text.h"
#include "analyzer/verdicts/advice.h"
#include "analyzer/verdicts/directive_advice.h"
#include "analyzer/verdicts/witness.h"

namespace tbda::report {
namespace {

constexpr std::size_t quote_width = 76;

}  // namespace

void LoopText::write_advice(graph::LoopId id) {
  write_verdict(id);
  write_sentences(advice_for(verdicts_, id));
}

void LoopText::write_sentences(const std::vector<std::string>& advice) {
  for (const std::string& sentence : advice)
    out_ << (is_directive_line(sentence) ? "  " + sentence + '\n' : wrapped(sentence, "  "));
}

void LoopText::write_verdict(graph::LoopId id, std::string_view prefix) {
  const graph::Loop& loop = run_.program().loop(id);
  const analysis::Findings& findings = verdicts_[id];
  const std::string heading =
      fmt::format("{}Loop {} at {} in {}", prefix, id, file_and_line(loop.position),
                  function_in_words(run_.program().function(loop.function).name));
  out_ << fmt::format("\n{}: {} of the work, {}\n", painted(out_, Colour::bold, heading),
                      percent(verdicts_.work_share(id)), trips_in_words(verdicts_.facts()[id]));
  quote(loop.position, loop, "");
  out_ << "  " << painted(out_, colour_of(findings.verdict), verdict_in_words(findings));
  if (!findings.conflicts.empty()) {
    const analysis::Conflict& witness = findings.conflicts.front();
    out_ << ": " << conflict_in_full(verdicts_, id, witness);
    if (const std::size_t more = findings.conflicts.size() - 1; more > 0) {
      out_ << " (and " << counted(more, "more conflict") << ")";
    }
    out_ << '\n';
    write_witness(witness, loop);
  } else if (findings.verdict == analysis::Verdict::unknown) {
    out_ << ": " << summary_of(findings) << '\n';
  } else {
    out_ << '\n';
  }
}

void LoopText::write_details(graph::LoopId id) {
  const analysis::Findings& findings = verdicts_[id];
  const auto section = [&](const auto& items, Table table, const auto& row) {
    if (items.empty()) return;
    for (const auto& item : items) table.add(row(item));
    out_ << '\n';
    table.write(out_, "  ");
  };
  section(findings.variables, {"<<", {"VARIABLE", "CLASS"}},
          [](const analysis::Variable& variable) {
            return Table::Row{name_in_words(variable), class_in_words(variable)};
          });
  section(findings.conflicts, {"<<<>>", {"CONFLICT", "FROM", "TO", "DISTANCE", "ITERATIONS"}},
          [&](const analysis::Conflict& conflict) {
            const format::Edge* edge = conflict.edge;
            return Table::Row{
                in_words(conflict), edge ? file_and_line(run_.access(edge->source).position) : "",
                file_and_line(conflict.position), edge ? distance_in_words(run_, *edge) : "",
                percent(graph::share(conflict.iterations, verdicts_.facts()[id].iterations))};
          });
  section(findings.obstacles, {"<<", {"OBSTACLE", "AT"}}, [](const analysis::Obstacle& obstacle) {
    return Table::Row{in_words(obstacle), file_and_line(obstacle.position)};
  });
  if (findings.directive && findings.directive->assumptions.size() > 1) {
    section(findings.directive->assumptions, {"<", {"ASSUMPTION"}},
            [](const std::string& assumption) { return Table::Row{printable(assumption)}; });
  }
  if (findings.components.size() < 2) return;
  section(findings.components, {"<<", {"COMPONENT", "AS A LOOP OF ITS OWN"}},
          [](const analysis::Component& component) {
            return Table::Row{"line " + in_words(component.lines),
                              component.has_conflict ? "has a conflict" : "has none"};
          });
}

void LoopText::write_witness(const analysis::Conflict& conflict, const graph::Loop& loop) {
  for (const WitnessEnd& end : ends_of(run_, conflict)) {
    quote(end.position, loop, end.role);
    if (!end.calls.empty()) out_ << fmt::format("{:16}via {}\n", "", end.calls);
  }
}

void LoopText::quote(const graph::Position& position, const graph::Loop& loop,
                     std::string_view label) {
  std::string text = sources_.line(*position.file, position.line).value_or("");
  text.erase(0, text.find_first_not_of(' '));
  if (text.empty() && label.empty()) return;
  const bool is_same_file = position.file->path == loop.position.file->path;
  out_ << fmt::format("  {:5} {:>5} | {}\n", label,
                      is_same_file ? std::to_string(position.line) : file_and_line(position),
                      shortened(text, quote_width));
}

}  // namespace tbda::report
