// What a run has shown of a loop and its callees. A reference counts only in the calling contexts
// that start at the loop.
#pragma once

#include "analyzer/link/linked_region.h"
#include "polyhedral/cross_check/findings.h"

namespace tbda::analysis {

/// With the references and loops of a `LinkedRegion`'s function.
struct LinkedRun {
  /// The carrier of an edge that some loop within the region's own carries.
  static constexpr format::Index inner_loop = format::none - 1;

  struct Pairs {
    format::Edge edge;
    int shared_loops = 0;  // from the region's own inwards
  };

  std::uint64_t invocations = 0;
  std::uint64_t most_iterations = 0;
  std::uint64_t work = 0;
  bool is_cut_short = false;  // an invocation ended the program, or threw
  std::map<format::Index, std::uint64_t> executions;
  std::map<polyhedral::EdgeName, std::vector<Pairs>> edges;  // with both ends in one invocation
};

/// Any thread may use it.
class LinkedRuns {
 public:
  /// The profile must outlive it.
  explicit LinkedRuns(const format::Profile& profile);

  /// Throws `link::Unmodelled` if the loop ran code that the region lacks.
  LinkedRun of(const link::LinkedRegion& region) const;

 private:
  class Walk;
  using Indices = std::vector<format::Index>;

  const format::Profile& profile_;
  std::map<std::pair<format::Index, format::Index>, Indices> contexts_;  // by function and loop
  std::vector<Indices> children_;                                        // by context
  std::vector<Indices> sites_;                                           // likewise
  std::vector<bool> has_opaque_calls_;                                   // likewise
  std::vector<Indices> edges_;                                           // by sink
};

}  // namespace tbda::analysis
