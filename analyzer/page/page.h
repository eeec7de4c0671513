// `tbda report --format=html`: one page that needs nothing else. Its data is JSON, which the
// scripts in assets/ draw.
#pragma once

#include <iosfwd>
#include <string>

#include "analyzer/core/view.h"
#include "analyzer/render/sources.h"

namespace tbda::report {

struct Page {
  std::string name;
  const graph::Run& run;
  const graph::Scope& scope;
  Sources& sources;
  double threshold;         // of the verdict `speculative`
  bool analyses_all_loops;  // however many there are
};

void write_page(const Page& page, std::ostream& out);
void write_page_data(const Page& page, std::ostream& out);

}  // namespace tbda::report
