// What each loop did, over all of its calling contexts.
#pragma once

#include <cstdint>
#include <vector>

#include "analyzer/core/frequency.h"
#include "analyzer/core/run.h"

namespace tbda::graph {

/// A call, within a loop or its callees, that entered code whose accesses were not seen.
struct OpaqueCall {
  const format::Call* call = nullptr;
  Position position;
  std::uint64_t executions = 0;
};

/// How the values of one reference, within a loop or its callees, crossed the loop's borders.
struct Liveness {
  Index site = 0;                 // one of the reference's sites that are shown at one position
  bool live_in = false;           // it read a value from before the loop
  bool live_out_last = false;     // what it wrote in the last iteration was read afterwards
  bool live_out_earlier = false;  // the same for an earlier iteration
};

struct LoopFacts {
  std::vector<Index> contexts;
  std::uint64_t invocations = 0;
  std::uint64_t iterations = 0;
  std::uint64_t most_iterations = 0;  // in one invocation
  std::uint64_t early_exits = 0;
  std::uint64_t unobserved = 0;  // invocations
  std::uint64_t unwatched = 0;   // iterations
  std::uint64_t longest_window = 0;
  std::uint64_t work = 0;      // inner loops and callees included
  std::uint64_t own_work = 0;  // outside of any inner loop
  std::vector<const format::Edge*> carried;
  std::vector<OpaqueCall> opaque_calls;  // in the order of the source
  std::vector<Liveness> liveness;        // by reference; only those of which something is true

  // Of a run that sampled.
  double watched_share() const { return 1 - share(unwatched, iterations); }
  std::uint64_t longest_visible_distance() const {
    return longest_window > 0 ? longest_window - 1 : 0;
  }
};

class LoopTable {
 public:
  explicit LoopTable(const Run& run);

  const LoopFacts& operator[](LoopId id) const { return facts_[id]; }

  /// The contexts of the loops that ran directly within that of a loop, in callees too.
  const std::vector<Index>& inner_contexts(Index context) const { return inner_contexts_[context]; }

 private:
  void add_nesting(const Run& run);
  void add_contexts(const Run& run);
  void add_opaque_calls(const Run& run);
  void add_liveness(const Run& run);

  std::vector<LoopFacts> facts_;
  std::vector<std::vector<Index>> inner_contexts_;
};

}  // namespace tbda::graph
