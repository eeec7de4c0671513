#pragma once

#include <vector>

#include "analyzer/verdicts/storage.h"

namespace tbda::analysis {

/// The lines, ascending, that could be split off a loop with conflicts on every input, and that
/// then have none. Empty unless they do a fair part of its work.
std::vector<format::Lines> find_free_lines(const Extent& extent,
                                           const std::vector<Storage>& storages,
                                           const Findings& findings);

}  // namespace tbda::analysis
