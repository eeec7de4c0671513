// Makes a large model smaller, in ways that can only make a proof harder to find.
#pragma once

#include "analyzer/link/draft.h"

namespace tbda::link {

/// Within one iteration. A proof for `simd` needs each access as GCC sees it.
enum class AccessOrder : std::uint8_t { may_change, kept };

/// The overlaps must be known.
void compact(Draft& draft, AccessOrder order);

}  // namespace tbda::link
