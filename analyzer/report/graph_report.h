// The formats of `tbda report`.
#pragma once

#include <cstddef>
#include <iosfwd>

#include "analyzer/core/view.h"
#include "analyzer/render/sources.h"
#include "analyzer/report/action_plan.h"
#include "analyzer/verdicts/verdicts.h"

namespace tbda::report {

struct TextOptions {
  std::size_t top = 3;  // the loops that get advice
  bool lists_all_loops = false;
  bool lists_edges = false;
};

void write_graph_text(const analysis::Verdicts& verdicts, const ActionPlan& plan,
                      const graph::Scope& scope, const TextOptions& options, Sources& sources,
                      std::ostream& out);
void write_graph_json(const analysis::Verdicts& verdicts, const ActionPlan& plan,
                      const graph::Scope& scope, std::ostream& out);
void write_graph_xml(const analysis::Verdicts& verdicts, const graph::Scope& scope,
                     std::ostream& out);
void write_graph_dot(const graph::Run& run, const graph::Scope& scope, std::ostream& out);

}  // namespace tbda::report
