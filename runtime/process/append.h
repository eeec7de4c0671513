// The producing side of a thread's buffer, by the protocol of `abi::Buffer`.
#pragma once

#include <atomic>

#include "runtime/abi/hooks.h"

namespace tbda::process {

template <class... Words>
void append_at(abi::Word* cursor, Words... words) {
  ((*cursor++ = words), ...);
  std::atomic_ref(__tbda_buffer.cursor).store(cursor, std::memory_order_release);
}

// Out of line, so that the common path saves no registers.
template <class... Words>
[[gnu::noinline, gnu::cold]] void append_after_making_room(Words... words) {
  append_at(__tbda_make_room(), words...);
}

template <class... Words>
[[gnu::always_inline]] inline void append(Words... words) {
  abi::Word* cursor = std::atomic_ref(__tbda_buffer.cursor).load(std::memory_order_relaxed);
  cursor < __tbda_buffer.limit ? append_at(cursor, words...) : append_after_making_room(words...);
}

}  // namespace tbda::process
