// The loop's model as a single iteration sees it.
#pragma once

#include "polyhedral/model/scop.h"
#include "runtime/format/openmp.h"

namespace tbda::polyhedral {

/// The data that stays the same through an iteration is a parameter here. So it says nothing true
/// of two different iterations.
class OneIteration {
 public:
  /// Both must outlive it. It assumes nothing that `whole` does not.
  OneIteration(const Scop& whole, const format::OpenMpLoop& loop);

  const Scop& scop() const { return *scop_; }

  /// The points of the iteration whose number is `inspected_iteration`.
  isl::set inspected_points() const;

  /// For any values of the parameters that may differ between iterations.
  isl::map in_any_iteration(const isl::map& relation) const;

 private:
  format::Region region_;
  Index first_data_;  // among the parameters
  Index number_;      // the parameter
  Structure structure_;
  std::unique_ptr<Scop> scop_;
};

/// The source by which `OneIteration` knows the value of the loop's lookup with this index.
std::string variable_for_lookup(Index lookup);

}  // namespace tbda::polyhedral
