// The stretch of elements behind a C pointer that a loop touches.
#pragma once

#include "polyhedral/proof/guards.h"

namespace tbda::polyhedral {

struct Section {
  isl::set elements;
  isl::pw_aff length;
  Formula first_text;
  Formula length_text;
};

/// Its copies are read and written whole, so its ends must be ones that the serial loop touches.
std::optional<Section> find_section(const Scop& scop, const format::OpenMpLoop& loop, Index array,
                                    std::int64_t size, Guards& guards);

}  // namespace tbda::polyhedral
