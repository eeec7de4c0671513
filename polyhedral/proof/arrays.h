// What each array that a loop writes needs, so that its iterations may run at the same time.
#pragma once

#include "polyhedral/proof/guards.h"

namespace tbda::polyhedral {

/// The sites of an array's references.
std::vector<Index> sites_of(const Structure& structure, Index array);

/// For people.
std::string name_of_array(const Structure& structure, Index array);

/// Sets the proof's `arrays`, and adds their conditions and gaps. Arrays are taken to be apart.
void prove_arrays(const Scop& scop, const format::OpenMpLoop& loop, const Question& question,
                  Guards& guards, Proof& proof);

}  // namespace tbda::polyhedral
