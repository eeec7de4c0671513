// Which arrays of a loop and its callees may share bytes, whoever calls the loop's function.
#pragma once

#include "analyzer/link/draft.h"

namespace tbda::link {

/// Sets the `overlaps` of the model's arrays.
void find_overlaps(Draft& draft);

}  // namespace tbda::link
