// A run-time test for an array whose subscripts are read from another.
#pragma once

#include "polyhedral/proof/guards.h"

namespace tbda::polyhedral {

/// The indices that must be distinct, so that no two iterations meet in the array. It may add
/// conditions under which they can be read.
std::optional<Indices> indices_into(const Scop& scop, const format::OpenMpLoop& loop, Index array,
                                    Guards& guards);

}  // namespace tbda::polyhedral
