// The formats of `tbda report`.
#pragma once

#include <cstddef>
#include <iosfwd>

#include "analyzer/graph/view.h"

namespace tbda::report {

void write_graph_json(const graph::Run& run, const graph::Scope& scope, std::ostream& out);

}  // namespace tbda::report
