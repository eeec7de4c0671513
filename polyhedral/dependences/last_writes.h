// The last write before each access, where all writes are certain.
#pragma once

#include "polyhedral/isl/isl.h"

namespace tbda::polyhedral {

/// As write -> [access -> element]. Both maps lead from named iterations to elements.
isl::union_map find_last_writes(const isl::union_map& accesses, const isl::union_map& writes,
                                const isl::schedule& schedule);

}  // namespace tbda::polyhedral
