// How much larger than in the profiled run each loop is taken to be in production.
#pragma once

#include <vector>

#include "analyzer/limit/cost_table.h"

namespace tbda::parallelize {

/// Of a loop in one calling context.
struct Growth {
  double iterations = 1;  // the factor for the iterations of an invocation
  double cost = 1;        // that for its cost, in which inner loops count
  double exponent = 1;    // the cost is proportional to this power of the iterations
};

/// By context.
std::vector<Growth> growth_to_production(const graph::Run& run, const limit::CostTable& costs);

}  // namespace tbda::parallelize
