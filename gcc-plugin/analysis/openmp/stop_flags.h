// Fortran's STOP notes the floating-point flags that are set, but only those of its own thread.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin::openmp {

/// The lines that give a STOP of the main program the flags of all threads. None for another one,
/// as a program may have hundreds, or where they might not compile.
std::vector<std::string> gathering_of_flags(gimple* stop);

/// Whether it is among those lines, from an earlier patch.
bool is_gathering_flags(gimple* statement);

}  // namespace tbda::plugin::openmp
