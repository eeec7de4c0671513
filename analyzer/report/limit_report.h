// The formats of `tbda limit`.
#pragma once

#include <iosfwd>

#include "analyzer/limit/study.h"

namespace tbda::report {

/// `top` is the number of loops, and of edges, to list.
void write_limit_text(const limit::Study& study, std::size_t top, std::ostream& out);
void write_limit_json(const limit::Study& study, std::ostream& out);

}  // namespace tbda::report
