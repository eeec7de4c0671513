// The parameter values that a region ran with.
#pragma once

#include "polyhedral/cross_check/findings.h"
#include "polyhedral/model/scop.h"
#include "runtime/format/profile.h"

namespace tbda::polyhedral {

class SeenValues {
 public:
  SeenValues(const Scop& scop, const format::RegionRun& run);

  /// A parameter that an execution never came to is left open: any value would have done.
  struct Tuple {
    isl::set values;
    std::uint64_t executions = 0;
  };
  const std::vector<Tuple>& tuples() const { return tuples_; }

  /// Whether the tuples cover all executions.
  bool is_complete() const { return is_complete_; }

  /// The tuples, or else a box around all that were seen.
  const isl::set& all() const { return all_; }

  Outcome check(const Assumption& assumption) const;

 private:
  isl::set possible_;
  std::vector<Tuple> tuples_;
  bool is_complete_ = false;
  isl::set all_;
};

/// A set that holds the parameter values of some execution of a linked region, to judge by what
/// ran. The run must be whole.
isl::set implied_values(const Scop& scop, const Observation& observation);

}  // namespace tbda::polyhedral
