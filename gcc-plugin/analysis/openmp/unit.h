// What a whole unit means for the directives of its program.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Adds that to the notes of one of its functions.
void note_unit(format::OpenMpFunction& notes);

}  // namespace tbda::plugin
