// What the code of a speculative loop and its runtime agree on. docs/speculation.md has the design.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tbda::speculation {

/// A site is one access in the loop or its callees. A loop describes its sites with a letter each.
enum class SiteKind : char {
  store = 's',
  load = 'l',         // presumed to read what the loop never writes, until that proves wrong
  logged_load = 'v',  // of a variable that the mark names
};

/// A load whose address less `start` is below `length` may read memory without a call.
struct Window {
  std::uintptr_t start = 0;
  std::uintptr_t length = 0;
};

/// Runs `count` iterations, from the `first` after the point that `variables` were saved at.
/// Returns how many it ran, which is fewer if the loop ended.
using Body = std::uint64_t (*)(void* variables, std::uint64_t first, std::uint64_t count,
                               const Window* windows);

/// Kept by the loop for one invocation, and zero at its start.
struct Pace {
  std::uint64_t serial_iterations;  // for the loop to run by itself, before it calls again
  std::uint64_t serial_since;       // in nanoseconds
  std::uint64_t setbacks;           // attempts in a row that did not pay
};

/// Passes of inner loops between two calls of `__tbda_spec_poll`.
constexpr int poll_interval = 4096;

}  // namespace tbda::speculation

extern "C" {

/// Called by the loop between two iterations. Runs some of the next ones, and returns how many.
std::uint64_t __tbda_speculate(tbda::speculation::Pace* pace, tbda::speculation::Body body,
                               void* variables, const char* sites, const char* place);

// Called by a body. Any of them may abandon the chunk, and then does not return.
void __tbda_spec_load(std::size_t site, const void* from, void* value, std::size_t size);
void __tbda_spec_store(std::size_t site, void* to, const void* value, std::size_t size);
/// `site` is the load's, and the next one the store's.
void __tbda_spec_move(std::size_t site, void* to, const void* from, std::size_t size);
void __tbda_spec_fill(std::size_t site, void* to, int byte, std::size_t size);
/// Has `update(variable, &operand)` called at the commit, so that a reduction keeps its order.
void __tbda_spec_defer(void (*update)(void*, const void*), void* variable, const void* operand,
                       std::size_t size);
void __tbda_spec_poll();
/// The iteration takes a path that only the original loop can: it leaves, throws or aborts.
[[noreturn]] void __tbda_spec_leave();
}
