// libstdc++ declares `std::string` an extern template before C++20, so that its members are calls
// into the library, or copies of those where GCC optimises. Instantiated here, they are seen.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Called whenever the preprocessor enters a file.
void expose_strings(std::string_view path);

}  // namespace tbda::plugin
