// glibc tells the C++ library whether the process has only one thread, and the library then skips
// atomic operations. The runtime may have a thread of its own, on which no result may depend.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Makes the current function take the process for threaded, which is always safe.
void assume_several_threads();

}  // namespace tbda::plugin
