// Proofs that loops are parallel.
#pragma once

#include <set>

#include "runtime/format/notes.h"

namespace tbda::polyhedral {

/// Those of the loops, all of one region, whose iterations are independent for every input, apart
/// from reductions and from variables that each iteration sets first. The proof assumes nothing
/// that a run would have to confirm.
std::set<format::Index> prove_parallel(const format::Function& function, format::Index region,
                                       const std::set<format::Index>& loops);

}  // namespace tbda::polyhedral
