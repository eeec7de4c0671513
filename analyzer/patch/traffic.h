// The data that passes between a loop and other code. With threads it moves from cache to cache.
#pragma once

#include <vector>

#include "analyzer/core/loop_facts.h"

namespace tbda::parallelize {

/// By loop: the bytes that it reads from other code, and those that other code reads from it. Those
/// of the `threaded` loops (ascending) that divide their data as it does are left out.
std::vector<double> bytes_exchanged(const graph::Run& run, const graph::LoopTable& facts,
                                    const std::vector<graph::LoopId>& threaded);

}  // namespace tbda::parallelize
