// Keeps GCC's loop distribution from new code, because of a fault of GCC's. Where that pass breaks
// a cycle of loops by a test for overlap, `break_alias_scc_partitions` chooses the test for one
// order of the loops, and then emits them in another. So GCC 12.2, with -O3 and no plugin, runs the
// last statement of this too late:
//
//     void mix(long n, double* a, double* b, double* c) {
//       for (long j = 0; j < n; j++) a[j] = c[j + 2], c[j + 1] = c[j] + b[j], b[j + 1] = j;
//     }
//
// A new loop can have such a form where the source has not. It is distributed already, so little
// is lost. A loop with a single effect has no order to get wrong, and may still become a `memset`.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin::schedule {

/// For a function that is new as a whole. The loops of a schedule have marks of their own.
void mark_as_new_code(tree function);

// Just before that pass, and just after it.
void fence_new_loops();
void remove_fences();

}  // namespace tbda::plugin::schedule
