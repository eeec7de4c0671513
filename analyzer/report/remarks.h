// Findings as messages at places in the source, for editors and code-scanning services.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "analyzer/core/view.h"
#include "analyzer/render/sources.h"
#include "analyzer/report/action_plan.h"
#include "analyzer/verdicts/verdicts.h"

namespace tbda::report {

struct Note {
  graph::Position position;
  std::string text;
};

struct Rule {
  std::string_view id;
  std::string_view description;
  std::string_view explanation;
  std::string_view help;  // what to do
  bool is_error = false;
};

struct Remark {
  const Rule* rule = nullptr;
  Note note;
  std::vector<Note> related = {};
};

/// The verdict with its reason and advice, and the ends of the witness.
Remark remark_on(const analysis::Verdicts& verdicts, graph::LoopId id);

/// One for each loop of the user's that ran, and each hot one of a system header, in the order of
/// the plan.
std::vector<Remark> remarks_on(const analysis::Verdicts& verdicts, const ActionPlan& plan,
                               const graph::Scope& scope);

/// A remark needs a place, even if it is on the whole run.
std::optional<graph::Position> place_for_run(const graph::Program& program);

/// `file:line:column: note: ...`
void write_as_gcc(const std::vector<Remark>& remarks, Sources& sources, std::ostream& out);

/// SARIF 2.1.0.
void write_as_sarif(const std::vector<Remark>& remarks, Sources& sources, std::ostream& out);

}  // namespace tbda::report
