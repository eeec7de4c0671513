// A conflict as every format tells of it.
#pragma once

#include <string>
#include <vector>

#include "analyzer/verdicts/verdicts.h"

namespace tbda::report {

/// "flow dependence on a at distance 3, in 97% of the iterations"
std::string conflict_in_full(const analysis::Verdicts& verdicts, graph::LoopId id,
                             const analysis::Conflict& conflict);

struct WitnessEnd {
  graph::Position position;
  std::string_view role;   // "read", "write" or "call"
  std::string_view order;  // "earlier " and "later " for the ends of a dependence
  std::string calls;       // those that lead there from the loop: "f (a.c:3) > g (b.c:9)"
};

/// The source first. An exit has none.
std::vector<WitnessEnd> ends_of(const graph::Run& run, const analysis::Conflict& conflict);

/// "10 runs of up to 97 iterations"
std::string trips_in_words(const graph::LoopFacts& facts);

}  // namespace tbda::report
