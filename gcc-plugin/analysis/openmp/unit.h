// What a whole unit means for the directives of its program.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Adds that to the notes of one of its functions.
void note_unit(format::OpenMpFunction& notes);

/// For a unit that has none, such as a BLOCK DATA or a module of variables: a function without
/// code. Nothing if no proof needs it.
std::optional<format::Function> describe_data_of_unit(format::Language language);

}  // namespace tbda::plugin
