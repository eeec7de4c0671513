// From what the windows showed to the whole run.
#pragma once

#include <vector>

#include "runtime/engine/time/timeline.h"

namespace tbda::engine {

/// After the open loops are in the profile. Returns the coverage of each context.
std::vector<Coverage> store_coverage(const Contexts& contexts, const Timeline& timeline,
                                     format::Profile& profile);

/// Scales the counts of accesses and pairs up, and adds the accesses to the work.
void extrapolate(const std::vector<Coverage>& coverage, format::Profile& profile);

}  // namespace tbda::engine
