// How much of a loop the windows have shown.
#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/engine/time/timeline.h"

namespace tbda::engine {

/// For `OpenLoop::watched_from`, between windows.
inline constexpr std::int64_t unwatched = INT64_MAX;

/// The first shows what comes from before a window, and the others the distances 1 and 2.
inline constexpr std::int64_t enough_iterations = 3;

inline bool has_watched_enough(const OpenLoop& loop) {
  return loop.iteration - enough_iterations >= loop.watched_from;
}

/// The window or the invocation ends after so many whole iterations, and perhaps a part of the
/// next.
inline void count_window(Coverage& coverage, const OpenLoop& loop, std::int64_t ended,
                         bool is_cut) {
  if (ended < loop.watched_from) return;
  const std::uint64_t whole = ended - loop.watched_from;
  coverage.started += whole + (is_cut ? 1 : 0);
  coverage.whole += whole;
  coverage.preceded += whole - (whole > 0 && loop.watched_from > 0 ? 1 : 0);
  coverage.longest_window = std::max(coverage.longest_window, whole);
}

}  // namespace tbda::engine
