// The findings of a region, and where its references stand in the program.
#pragma once

#include "analyzer/compare/linked_comparison.h"
#include "analyzer/core/run.h"

namespace tbda::analysis {

struct ComparedRegion : polyhedral::Findings {
  std::shared_ptr<const LinkedNotes> linked = nullptr;  // if it is a loop with its callees
  std::optional<double> expected_gain = {};             // by a new schedule
};

/// The function whose region, references and loops the findings name.
const format::Function& notes_of(const graph::Program& program, const ComparedRegion& region);

struct EdgeEnd {
  format::Index function = 0;
  format::Index reference = 0;
  graph::Position position;         // the user's line that led to it, if it lies in a system header
  std::vector<graph::Frame> calls;  // from the region's own function, outermost first
  std::string storage;              // as that function would name it
};

EdgeEnd end_of(const graph::Program& program, const ComparedRegion& region,
               format::Index reference);

}  // namespace tbda::analysis
