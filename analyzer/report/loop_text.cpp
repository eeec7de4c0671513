#include "analyzer/report/loop_text.h"

#include <fmt/format.h>

#include <ostream>

#include "analyzer/graph/frequency.h"
#include "analyzer/report/advice.h"
#include "analyzer/report/table.h"
#include "analyzer/report/text.h"

namespace tbda::report {
namespace {

constexpr std::size_t quote_width = 76;

std::string trips_in_words(const graph::LoopFacts& facts) {
  if (facts.invocations <= 1) return counted(facts.iterations, "iteration");
  const bool is_even = facts.iterations == facts.invocations * facts.most_iterations;
  return fmt::format("{} of {}{}", counted(facts.invocations, "run"), is_even ? "" : "up to ",
                     counted(facts.most_iterations, "iteration"));
}

}  // namespace

void LoopText::write_advice(graph::LoopId id) {
  const graph::Loop& loop = run_.program().loop(id);
  const analysis::Findings& findings = verdicts_[id];
  out_ << fmt::format("\nLoop {} at {} in {}: {} of the work, {}\n", id,
                      file_and_line(loop.position),
                      function_in_words(run_.program().function(loop.function).name),
                      percent(verdicts_.work_share(id)), trips_in_words(verdicts_.facts()[id]));
  quote(loop.position, loop, "");
  if (!findings.conflicts.empty()) {
    const analysis::Conflict& witness = findings.conflicts.front();
    out_ << "  " << verdict_in_words(findings) << ": " << in_words(witness);
    if (witness.edge != nullptr) out_ << " at distance " << distance_in_words(run_, *witness.edge);
    out_ << ", in " << percent(graph::share(witness.iterations, verdicts_.facts()[id].iterations))
         << " of the iterations";
    if (const std::size_t more = findings.conflicts.size() - 1; more > 0) {
      out_ << " (and " << counted(more, "more conflict") << ")";
    }
    out_ << '\n';
    write_witness(witness, loop);
  } else if (findings.verdict == analysis::Verdict::unknown) {
    out_ << "  unknown: " << summary_of(findings) << '\n';
  } else {
    out_ << "  " << verdict_in_words(findings) << '\n';
  }
  for (const std::string& sentence : advice_for(verdicts_, id)) out_ << "  " << sentence << '\n';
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
  if (findings.components.size() < 2) return;
  section(findings.components, {"<<", {"COMPONENT", "AS A LOOP OF ITS OWN"}},
          [](const analysis::Component& component) {
            return Table::Row{"line " + in_words(component.lines),
                              component.has_conflict ? "has a conflict" : "has none"};
          });
}

void LoopText::write_witness(const analysis::Conflict& conflict, const graph::Loop& loop) {
  if (const format::Edge* edge = conflict.edge) {
    write_end(edge->source, edge->carrier, loop);
    write_end(edge->sink, edge->carrier, loop);
  } else if (conflict.kind != analysis::ConflictKind::exit) {
    quote(conflict.position, loop,
          conflict.kind == analysis::ConflictKind::overwrite ? "write" : "call");
  }
}

void LoopText::write_end(format::Index site, format::Index carrier, const graph::Loop& loop) {
  const graph::Access& access = run_.access(site);
  quote(access.position, loop, access.reference->is_write ? "write" : "read");
  std::vector<std::string> calls;
  const std::vector<graph::Frame> frames = run_.frames(access);
  for (std::size_t at = run_.frames(carrier).size(); at < frames.size(); ++at) {
    const graph::Frame& frame = frames[at];
    if (frame.position && frame.position->is_system()) continue;
    calls.push_back(function_in_words(frame.callee) +
                    (frame.position ? " (" + file_and_line(*frame.position) + ")" : ""));
  }
  if (!calls.empty()) out_ << fmt::format("{:16}via {}\n", "", fmt::join(calls, " > "));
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
