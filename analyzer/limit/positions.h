// A second pass over a trace. The first, by the engine, found which edges are conflicts; this one
// finds when each of their pairs and each iteration happened, which a profile has no room for.
#pragma once

#include <map>
#include <string>

#include "analyzer/limit/tally.h"

namespace tbda::limit {

/// The verdicts must be those of the trace's own profile. Throws `Error`.
void tally_trace(const std::string& trace, const analysis::Verdicts& verdicts,
                 std::map<graph::LoopId, Tally>& tallies);

}  // namespace tbda::limit
