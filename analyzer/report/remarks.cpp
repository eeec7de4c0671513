#include "analyzer/report/remarks.h"

#include <fmt/format.h>

#include <array>
#include <ostream>

#include "analyzer/report/advice.h"
#include "analyzer/report/colour.h"
#include "analyzer/report/text.h"
#include "analyzer/report/witness.h"

namespace tbda::report {
namespace {

/// In the order of `analysis::Verdict`.
constexpr std::array<Rule, 5> verdict_rules{{
    {"parallel", "No iteration of the loop depends on another."},
    {"speculative", "Few iterations of the loop depend on another."},
    {"sequential", "Many iterations of the loop depend on another."},
    {"unknown", "The run could not have shown a dependence in the loop."},
    {"not-run", "The loop was never reached."},
}};

}  // namespace

Remark remark_on(const analysis::Verdicts& verdicts, graph::LoopId id) {
  const analysis::Findings& findings = verdicts[id];
  const graph::Position position = verdicts.run().program().loop(id).position;
  std::string text = fmt::format("loop {}, with {} of the work, is {}", id,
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
  for (std::string& sentence : advice_for(verdicts, id)) {
    remark.related.push_back({position, std::move(sentence)});
  }
  return remark;
}

std::vector<Remark> remarks_on(const analysis::Verdicts& verdicts, const graph::Scope& scope) {
  std::vector<Remark> remarks;
  for (const graph::LoopId id : scope.loops()) {
    if (verdicts[id].verdict == analysis::Verdict::not_run) continue;
    if (verdicts.run().program().loop(id).position.is_system()) continue;
    remarks.push_back(remark_on(verdicts, id));
  }
  return remarks;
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
