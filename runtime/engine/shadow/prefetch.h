// A prefetch that the optimiser keeps.
#pragma once

namespace tbda::engine {

/// GCC takes a function that does nothing else for pure, and deletes its calls.
inline void fetch_line(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

}  // namespace tbda::engine
