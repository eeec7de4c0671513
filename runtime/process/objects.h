// The lives of heap objects and mappings, as the interceptors see them. The plugin reports those of
// instrumented callers as well, which covers allocators that are not intercepted. The engine takes
// a birth or a release twice without harm, but not a move.
#pragma once

#include <cstddef>

#include "runtime/abi/event.h"

namespace tbda::process {

// None of these starts a thread's stream: a thread without events has no history to change.

/// Returns `object`, which may be null.
void* report_birth(void* object, std::size_t size);
void report_release(void* object);
void report_move(void* from, std::size_t old_size, void* to, std::size_t size);
void report_forgetting(const volatile void* bytes, std::size_t size);

/// The plugin's report of a `realloc`.
void report_move_unless_seen(abi::Word from, abi::Word to, abi::Word size);

}  // namespace tbda::process
