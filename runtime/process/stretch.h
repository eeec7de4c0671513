// For the hooks that report one reference as several stretches of bytes.
#pragma once

#include "runtime/abi/hooks.h"

namespace tbda::process {

/// The engine must be told that the same reference may come again within this iteration.
void access_stretch(std::uint32_t reference, abi::Word address, abi::Word size);

}  // namespace tbda::process
