// The mark that has the plugin run a loop speculatively.
#pragma once

#include "analyzer/parallelize/directive.h"

namespace tbda::parallelize {

/// Throws `Declined`.
Directive make_mark(const analysis::Verdicts& verdicts, graph::LoopId id, const SourceText& source);

/// Whether the loop's independence rests on the data of the profiled runs, such as an index array.
/// That of an affine loop rests at most on its parameters and on where its arrays lie.
bool is_independent_by_luck(const analysis::Verdicts& verdicts, graph::LoopId id);

}  // namespace tbda::parallelize
