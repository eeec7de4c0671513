#pragma once

#include <utility>
#include <vector>

#include "analyzer/verdicts/storage.h"

namespace tbda::analysis {

/// The line of a source, and that of a sink that depends on it.
using LinePair = std::pair<std::uint32_t, std::uint32_t>;

/// The strongly connected components of the loop's body, each before those that depend on it. What
/// ties the whole body together, such as an early exit, leaves just one. The `assumed` dependences
/// count besides those of the run.
std::vector<Component> find_components(const Extent& extent, const std::vector<Storage>& storages,
                                       const std::vector<Conflict>& conflicts,
                                       const std::vector<LinePair>& assumed = {});

}  // namespace tbda::analysis
