// The static side's answers to the analyzer. None of them shows isl.
#pragma once

#include "polyhedral/findings.h"

namespace tbda::polyhedral {

/// Fills in all of `findings` beyond its function and region, which must be set.
void cross_check(const format::Function& function, const Observation& observation,
                 Findings& findings);

/// The loops of a region that carry no dependence through memory, whatever the input. Scalars in
/// registers are not looked at. The proof assumes nothing that a run would have to confirm.
std::set<Index> independent_loops(const format::Function& function, Index region);

}  // namespace tbda::polyhedral
