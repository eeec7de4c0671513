#pragma once

#include "analyzer/limit/tally.h"

namespace tbda::limit {

/// A profile holds no positions, so this tallies a typical invocation for each calling context:
/// one iteration as long as the longest, the others equal, and each conflict evenly spread at its
/// shortest distance.
void estimate(const analysis::Verdicts& verdicts, graph::LoopId id, Tally& tally);

}  // namespace tbda::limit
