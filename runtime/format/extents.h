// The check on stretches of memory that a stream names, since it may come from a damaged trace.
#pragma once

#include "runtime/abi/event.h"
#include "runtime/format/validate.h"

namespace tbda::format {

/// Returns the size, or throws `Damaged`. No program has an object that is larger than its address
/// space, or that reaches the last page. So its end can be rounded up without wrapping around.
inline abi::Word checked_size(abi::Word address, abi::Word size) {
  constexpr abi::Word address_space = abi::Word{1} << 47;
  constexpr abi::Word last_page = ~abi::Word{0} - 4096;
  require(size < address_space && (size == 0 || address <= last_page - size), "size");
  return size;
}

}  // namespace tbda::format
