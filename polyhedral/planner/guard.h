// The run-time test under which a nest's model is true.
#pragma once

#include "polyhedral/model/scop.h"
#include "polyhedral/planner/formulas.h"

namespace tbda::polyhedral::planner {

/// A condition that the caller adds to the test.
struct Demand {
  Value holds;
  std::string name;           // among the tests
  std::string if_impossible;  // the reason for a refusal
};

struct Demands {
  std::vector<Demand> conditions = {};
  std::int64_t least_bytes = 0;    // of all arrays
  std::set<Index> unfetched = {};  // parameters that the model does without
  std::set<Index> measured = {};   // arrays whose offsets the caller needs
};

struct Guard {
  Steps steps;        // the first is the `set` of the limit on all parameters, which is left open
  std::string tests;  // for people
  // The arrays that may overlap, but of which one has no known extent.
  std::vector<format::nest::Doubt> doubts;
  std::map<Index, Interval>
      offsets;  // from the first byte that the nest may touch to behind the last
};

/// Throws `Refusal` if no input could pass.
Guard build_guard(const Request& request, const Scop& scop, Formulas& formulas,
                  const Demands& demands);

/// No limit on the parameters may exceed this.
inline constexpr int widest_parameter = 40;  // bits

}  // namespace tbda::polyhedral::planner
