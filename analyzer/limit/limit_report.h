// The formats of `tbda limit`.
#pragma once

#include <iosfwd>

#include "analyzer/core/view.h"
#include "analyzer/limit/study.h"
#include "analyzer/patch/reach.h"

namespace tbda::report {

/// `top` is the number of loops, and of edges, to list. The scope narrows those lists only.
void write_limit_text(const limit::Study& study, const parallelize::Reaches& reaches,
                      const graph::Scope& scope, std::size_t top, std::ostream& out);
void write_limit_json(const limit::Study& study, const parallelize::Reaches& reaches,
                      const graph::Scope& scope, std::ostream& out);

}  // namespace tbda::report
