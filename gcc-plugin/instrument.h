#pragma once

#include "gcc-plugin/gcc.h"

namespace tbda::plugin {

/// Instruments every function of the unit and embeds the notes. The functions are in SSA form, and
/// no optimiser has seen them.
void instrument_unit();

}  // namespace tbda::plugin
