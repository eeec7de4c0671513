// The addresses that some code keeps or looks at. A thread's copy of a variable has another one.
#pragma once

#include "gcc-plugin/analysis/operations.h"

namespace tbda::plugin::openmp {

class Escapes {
 public:
  /// `is_inside` tells the statements of the loop or the function.
  Escapes(const Operations& operations, std::function<bool(gimple*)> is_inside);

  /// The pointers that the statement stores, returns or turns into numbers, and those that it uses
  /// where no model follows them: in some calls, or as one of several choices.
  std::vector<tree> kept_by(gimple* statement) const;

  /// The pointer, or those among which the code has chosen it.
  std::vector<tree> choices_for(tree pointer) const;

 private:
  tree origin_of(tree pointer) const;
  gimple* definition_inside(tree pointer) const;
  bool may_lead_into_several(tree pointer) const;
  std::vector<tree> kept_by_call(gcall* call) const;
  bool is_only_for_call(tree place) const;

  const Operations& operations_;
  std::function<bool(gimple*)> is_inside_;
  std::unordered_set<tree> kept_descriptors_;  // they are copied whole, or compared
};

/// What a Fortran statement copies, or gives to a call that may keep or compare it as a descriptor.
std::vector<tree> places_kept_whole(gimple* statement);

/// The two that the statement compares or subtracts, unless one is null. Otherwise no trees.
std::pair<tree, tree> compared_pointers(gimple* statement);

}  // namespace tbda::plugin::openmp
