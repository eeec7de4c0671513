// A linked model takes some loads for values that it knows. Nothing may overwrite those unseen.
#pragma once

#include "analyzer/compare/linked_runs.h"

namespace tbda::analysis {

/// Throws `link::Unmodelled` if the code or the run shows that something does.
void require_trusted_loads(const link::LinkedRegion& region, const LinkedRun& run);

}  // namespace tbda::analysis
