// The data that passes between a loop and serial code. With threads it moves from cache to cache.
#pragma once

#include <vector>

#include "analyzer/graph/run.h"

namespace tbda::parallelize {

/// By loop: the bytes that it reads from serial code, and those that serial code reads from it.
/// Code is serial outside of the `threaded` loops, which are ascending. Those are taken to divide
/// their data alike, so that it stays where it is.
std::vector<double> bytes_exchanged(const graph::Run& run,
                                    const std::vector<graph::LoopId>& threaded);

}  // namespace tbda::parallelize
