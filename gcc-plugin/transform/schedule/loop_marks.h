// How later passes know the loops of a rescheduled nest. The marks are values of `safelen`, which
// survives inlining and link-time optimisation. Any but 0 keeps a loop from being versioned by the
// profile.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin::schedule {

/// It claims nothing. No pragma gives it, since GCC turns `safelen(1)` into 0.
inline constexpr int plain_length = 1;

/// Comes with an `unroll` of 1. `ivdep` gives INT_MAX, and `omp simd` admits no `GCC unroll`.
inline constexpr int independent_length = INT_MAX - 1;

inline bool is_marked(const class loop* loop) {
  return loop->safelen == plain_length ||
         (loop->safelen == independent_length && loop->unroll == 1);
}

}  // namespace tbda::plugin::schedule
