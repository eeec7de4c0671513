// A run does not see what an opaque call reads, so one that can reach a variable counts as a read.
#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "analyzer/verdicts/extent.h"

namespace tbda::analysis {

class Exposure {
 public:
  explicit Exposure(const graph::Run& run);

  /// Whether an opaque call that may have run after the loop could reach what the member touches.
  bool is_exposed(const Member& member, const Extent& extent) const;

 private:
  bool can_reach(const format::CallSite& site, const Member& member, const Extent& extent) const;
  bool gets_only_younger_locals(const format::CallSite& site, const Extent& extent) const;
  bool ran_before(const format::CallSite& site, Index loop_context) const;
  bool runs_within(Index context, Index function) const;

  const graph::Run& run_;
  std::vector<const format::CallSite*> calls_;
  std::set<const format::CallSite*> given_only_locals_;
  std::vector<Index> recursive_calls_;            // their contexts
  std::set<std::string_view> addressed_globals_;  // in any unit
};

}  // namespace tbda::analysis
