// What a new schedule changes, for people.
#pragma once

#include "polyhedral/planner/scratch.h"

namespace tbda::polyhedral::planner {

/// Such as "interchanged, tiled 64x64x256, jammed 4x4".
std::string summarise(const Band& root, const Body& body, const ScratchCopies& copies,
                      const Steps& steps);

}  // namespace tbda::polyhedral::planner
