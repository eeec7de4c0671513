// What the driver and the stand-in for libgomp know of each other.
#pragma once

#include <cstddef>

namespace harness {

// Weak, since the serial program and the one on the real libgomp are linked without them.
[[gnu::weak]] void set_team_size(int threads);
[[gnu::weak]] int take_count_of_teams();
// From here on, the calling thread may use `allowance` bytes of stack and what a patch may add.
[[gnu::weak]] void watch_stack(std::size_t allowance);

// Ends the calls of this kernel.
[[noreturn]] void fail(const char* cause);

}  // namespace harness
