// Whether a run has kept the promise that `restrict` on a parameter would make.
#pragma once

#include <set>
#include <vector>

#include "analyzer/core/run.h"

namespace tbda::analysis {

/// For each function, its references through a parameter that could have been `restrict` in every
/// call of this run.
std::vector<std::set<format::Index>> find_restrictable_references(const graph::Run& run);

}  // namespace tbda::analysis
