// Holds a loop that calls the program's functions against a run. The loop is a region of its own,
// around those of its inner loops, and lists the edges that they cannot have.
#pragma once

#include <memory>

#include "analyzer/compare/linked_runs.h"

namespace tbda::analysis {

/// What the findings of such a region refer to.
struct LinkedNotes {
  link::LinkedRegion region;
  format::RegionRun run = {};  // no run records its parameters
};

struct LinkedFindings {
  std::shared_ptr<const LinkedNotes> notes;  // null if the loop has no model
  polyhedral::Findings findings;
  std::string no_model;  // to follow "it"
};

/// Any thread may use it.
class LinkedComparer {
 public:
  /// The profile must outlive it.
  explicit LinkedComparer(const format::Profile& profile)
      : profile_(profile), program_(profile), runs_(profile) {}

  /// `link::can_link` must hold. `restrictable` is as in an `Observation`.
  LinkedFindings compare(format::Index function, format::Index loop,
                         const std::set<format::Index>& restrictable) const;

 private:
  const format::Profile& profile_;
  link::Program program_;
  LinkedRuns runs_;
};

}  // namespace tbda::analysis
