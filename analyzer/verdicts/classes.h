#pragma once

#include <vector>

#include "analyzer/verdicts/exposure.h"
#include "analyzer/verdicts/storage.h"

namespace tbda::analysis {

/// The class of a piece of storage. Its conflicts, if it has any, are added to `conflicts`.
Class classify(const Storage& storage, const Extent& extent, const graph::Run& run,
               const Exposure& exposure, std::vector<Conflict>& conflicts);

}  // namespace tbda::analysis
