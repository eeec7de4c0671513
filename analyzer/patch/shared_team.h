// Lets neighbouring loops share one team of threads, which saves starting it again:
//
//   #pragma omp parallel for          #pragma omp parallel
//   for (...) ...                     {
//   #pragma omp parallel for          #pragma omp for ... #pragma omp for ...
//   for (...) ...                     }
//
// A loop keeps its barrier, so that each proof still holds, unless the next touches other
// variables. This follows from a set of edits only when that is written, so --verify can try them
// in any combination.
#pragma once

#include "analyzer/patch/edit.h"

namespace tbda::parallelize {

/// Whether the directive means the same within a team that has started ahead of its neighbours.
bool can_share_team(const Edit& edit, const format::OpenMpLoop& loop);

/// Rewrites the insertions of the neighbours among those that have a `seat`.
std::vector<Edit> with_shared_teams(std::vector<Edit> edits);

}  // namespace tbda::parallelize
