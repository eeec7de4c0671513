// Structures whose members a loop only updates, as in `total.x += v; total.count++`.
#pragma once

#include "gcc-plugin/analysis/openmp/objects.h"

namespace tbda::plugin::openmp {

struct MemberUpdate {
  tree place;
  format::Operator update;
  format::UpdateHazard hazard;
};

/// Empty unless each member that the loop writes has only updates with one operator.
std::vector<MemberUpdate> find_member_updates(const Candidate& loop, const Object& structure);

}  // namespace tbda::plugin::openmp
