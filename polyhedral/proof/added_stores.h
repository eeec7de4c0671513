// The stores that GCC may add under -fallow-store-data-races, which -Ofast implies.
#pragma once

#include "polyhedral/proof/proof.h"

namespace tbda::polyhedral {

/// Adds the conditions under which they undo no store of another iteration, or else a gap. The
/// proof is that of the loop as it is written.
void allow_for_added_stores(const format::Function& function, Index loop, const Question& question,
                            Proof& proof);

}  // namespace tbda::polyhedral
