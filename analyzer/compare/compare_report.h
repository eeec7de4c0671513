// What `tbda compare` prints.
#pragma once

#include <iosfwd>

#include "analyzer/compare/comparison.h"
#include "analyzer/render/sources.h"

namespace tbda::report {

void write_compare_json(const graph::Run& run, const analysis::Comparison& comparison,
                        std::ostream& out);

/// Without `shows_all`, only the carried edges of the hottest regions, and all disagreements.
void write_compare_text(const graph::Run& run, const analysis::Comparison& comparison,
                        bool shows_all, Sources& sources, std::ostream& out);

}  // namespace tbda::report
