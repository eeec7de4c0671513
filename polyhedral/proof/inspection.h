// Tests of the subscripts and pointers that a loop reads from memory.
#pragma once

#include "polyhedral/proof/guards.h"
#include "polyhedral/proof/one_iteration.h"

namespace tbda::polyhedral {

/// The one that may show that no two iterations meet in the array.
std::optional<Inspection::Kind> kind_of_inspection(const OneIteration& one,
                                                   const format::OpenMpLoop& loop, Index array);

/// Adds the conditions under which it is safe to run.
std::optional<Inspection> inspect(const Scop& scop, const OneIteration& one,
                                  const format::OpenMpLoop& loop, Index array, Guards& guards);

}  // namespace tbda::polyhedral
