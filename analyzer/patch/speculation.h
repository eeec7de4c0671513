// The mark that has the plugin run a loop speculatively.
#pragma once

#include "analyzer/verdicts/verdicts.h"

namespace tbda::parallelize {

/// Throws `openmp::Declined`.
openmp::Directive make_mark(const analysis::Verdicts& verdicts, graph::LoopId id);

/// The accesses that go through the runtime: those to memory that the loop writes.
std::uint64_t buffered_accesses(const analysis::Verdicts& verdicts, graph::LoopId id);

}  // namespace tbda::parallelize
