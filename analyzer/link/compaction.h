// Makes a large model smaller, in ways that can only make a proof harder to find.
#pragma once

#include "analyzer/link/draft.h"

namespace tbda::link {

/// The overlaps must be known.
void compact(Draft& draft);

}  // namespace tbda::link
