// The loops that get proofs and static edges. Those take milliseconds even for a small loop, and
// all else on a page takes microseconds, so in a large program only the hottest loops get them.
#pragma once

#include <optional>
#include <set>

#include "analyzer/core/view.h"

namespace tbda::report {

class AnalysedLoops {
 public:
  /// All of them.
  AnalysedLoops() = default;

  /// The hottest of the scope, and for the sake of the plan those of the whole program.
  AnalysedLoops(const graph::Run& run, const graph::Scope& scope);

  bool contains(graph::LoopId id) const { return !chosen_ || chosen_->contains(id); }

 private:
  std::optional<std::set<graph::LoopId>> chosen_;
};

}  // namespace tbda::report
