// What the code of `tbda cc --use --threads` and its runtime agree on.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tbda::threads {

/// A loop that takes less stays on one thread. A team costs about a tenth of that.
inline constexpr std::int64_t least_cycles = 60000;

/// Runs a stretch of a loop's iterations, which are numbered from 0.
using Body = void (*)(void* captured, std::int64_t first, std::int64_t last);

/// The addresses that a stretch touches in one array. It touches none if `low` is the greater.
struct Span {
  std::uintptr_t low;
  std::uintptr_t high;  // behind the last
};

inline constexpr std::size_t most_spans = 100;

/// Finds the spans of a stretch without running it. It comes with a string, in which each two
/// characters name two spans, counted from 1, that must be apart for different stretches.
using Inspector = void (*)(void* captured, std::int64_t first, std::int64_t last, Span* spans);

}  // namespace tbda::threads
