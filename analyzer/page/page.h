// `tbda report --format=html`: one page that needs nothing else. Its data is JSON, which the
// scripts in assets/ draw.
#pragma once

#include <iosfwd>
#include <string>

#include "analyzer/page/analysed_loops.h"
#include "analyzer/render/sources.h"
#include "analyzer/report/action_plan.h"

namespace tbda::report {

struct Page {
  std::string profile;  // its path
  const analysis::Verdicts& verdicts;
  const ActionPlan& plan;
  const AnalysedLoops& analysed;
  const graph::Scope& scope;
  std::string verdict;  // these two have narrowed the scope, unless they are empty
  std::string evidence;
  Sources& sources;
};

void write_page(const Page& page, std::ostream& out);
void write_page_data(const Page& page, std::ostream& out);

}  // namespace tbda::report
