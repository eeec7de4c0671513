// For the hooks that report one reference as several stretches of bytes.
#pragma once

#include "runtime/abi/hooks.h"

namespace tbda::process {

/// The engine must be told that the same reference may come again within this iteration.
inline void access_stretch(std::uint32_t reference, abi::Word address, abi::Word size) {
  __tbda_event2(head(abi::Op::access_bytes, reference), address, size);
  __tbda_event0(head(abi::Op::repeat));
}

}  // namespace tbda::process
