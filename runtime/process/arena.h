// The runtime's own memory. The build points every call of `malloc`, `mmap` and their kin at the
// arena: those of the engine, of zstd and of the runtime's private C++ library alike. So the
// runtime works inside a signal handler, and inside the program's own allocator.
#pragma once

#include <cstddef>

namespace tbda::process {

/// While one exists, this thread's allocations fail if the arena would exceed `bytes`.
class MemoryLimit {
 public:
  explicit MemoryLimit(std::size_t bytes);
  MemoryLimit(const MemoryLimit&) = delete;
  ~MemoryLimit();
};

/// For the child of a fork, where another thread may have left the arena half changed. What was
/// allocated stays readable, and must not be freed.
void abandon_arena();

}  // namespace tbda::process
