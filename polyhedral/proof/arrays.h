// What each array that a loop writes needs, so that its iterations may run at the same time.
#pragma once

#include "polyhedral/proof/guards.h"

namespace tbda::polyhedral {

/// The sites of an array's references.
std::vector<Index> sites_of(const Structure& structure, Index array);

/// For people.
std::string name_of_array(const Structure& structure, Index array);

/// Adds the test that one of the sites is sure to run. False if there is none.
[[nodiscard]] bool require_one_of(const Scop& scop, const format::OpenMpLoop& loop,
                                  const std::vector<Index>& sites, Guards& guards);

/// From the first byte that the loop may touch of it to the one past the last.
std::optional<Bounds> offsets_of(const Scop& scop, Index array, Translator& translator);

/// Sets the proof's `arrays`, and adds their conditions and gaps. Arrays are taken to be apart.
void prove_arrays(const Scop& scop, const format::OpenMpLoop& loop, const Question& question,
                  Guards& guards, Proof& proof);

}  // namespace tbda::polyhedral
