// Tests that the arrays of a loop share no bytes, where the compiler cannot tell.
#pragma once

#include "polyhedral/proof/guards.h"

namespace tbda::polyhedral {

/// Adds a condition or a gap for each such pair. The proof's `arrays` must be known.
void prove_apart(const Scop& scop, const format::OpenMpLoop& loop, const Question& question,
                 Guards& guards, Proof& proof);

/// Whether the array may share bytes with another, and one of the two is written.
bool may_overlap(const Structure& structure, const format::OpenMpLoop& loop, Index array);

}  // namespace tbda::polyhedral
