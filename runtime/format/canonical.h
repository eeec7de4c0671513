#pragma once

#include "runtime/format/profile.h"

namespace tbda::format {

/// Sorts functions by their place in the source, contexts depth first, and all other records by
/// what identifies them. Profiles that say the same are then equal.
void put_in_canonical_order(Profile& profile);

}  // namespace tbda::format
