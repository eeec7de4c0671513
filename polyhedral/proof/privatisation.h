// Whether iterations that reuse an array can each do with a copy of it.
#pragma once

#include "polyhedral/model/scop.h"
#include "runtime/format/openmp.h"

namespace tbda::polyhedral {

/// The elements that an iteration may read without having written them.
isl::set exposed_elements(const Scop& scop, Index array);

/// From the loop's iterations to the elements that they may write, or are sure to.
isl::map written_elements(const Scop& scop, Index array, bool is_sure);

/// The parameter values for which an iteration may write what the next one may leave alone. For
/// all others the last iteration's copy is the result.
isl::set unrewritten(const Scop& scop, const format::OpenMpLoop& loop, Index array);

/// The numbers of the iterations that run to their end.
isl::set whole_iterations(const Scop& scop, const format::OpenMpLoop& loop);

}  // namespace tbda::polyhedral
