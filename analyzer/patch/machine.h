// What a plan is made for.
#pragma once

#include <cstdint>
#include <optional>

namespace tbda::parallelize {

/// Costs are in the units of `limit::CostTable`.
struct Machine {
  std::uint32_t cores = 8;
  std::optional<double> fork_cost = {};  // the default counts for less in a short run
  double sync_cost = 50;                 // of an atomic update that no other thread contends for
  bool speculates = false;               // the program will be built with `tbda cc --speculate`
  bool trusts_runs = false;              // it may have observed directives
  bool verifies = false;                 // each directive will be tried
};

}  // namespace tbda::parallelize
