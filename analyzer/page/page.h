// `tbda report --format=html`: one page that needs nothing else. Its data is JSON, which the
// scripts in page/ draw.
#pragma once

#include <iosfwd>
#include <string>

#include "analyzer/compare/comparison.h"
#include "analyzer/core/view.h"
#include "analyzer/limit/study.h"
#include "analyzer/render/sources.h"

namespace tbda::report {

struct Page {
  std::string name;
  const limit::Study& study;
  const analysis::Comparison& comparison;  // may be empty
  const graph::Scope& scope;
  Sources& sources;
};

void write_page(const Page& page, std::ostream& out);
void write_page_data(const Page& page, std::ostream& out);

}  // namespace tbda::report
