#pragma once

#include <vector>

#include "analyzer/analysis/storage.h"

namespace tbda::analysis {

/// The strongly connected components of the loop's body, each before those that depend on it. What
/// ties the whole body together, such as an early exit, leaves just one.
std::vector<Component> find_components(const Extent& extent, const std::vector<Storage>& storages,
                                       const std::vector<Conflict>& conflicts);

}  // namespace tbda::analysis
