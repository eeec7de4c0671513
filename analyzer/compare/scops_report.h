#pragma once

#include <iosfwd>

#include "analyzer/compare/scops.h"

namespace tbda::report {

void write_scops_text(const graph::Program& program, const analysis::Scops& scops,
                      bool shows_matrices, std::ostream& out);

void write_scops_json(const graph::Program& program, const analysis::Scops& scops,
                      std::ostream& out);

}  // namespace tbda::report
