// Turns OpenMP's constructs into the serial code that they stand for, before GCC sees them:
//
//   #pragma omp parallel for reduction(+:s)      fork();
//   for (int i = 0; i < n; i++)                  { double s' = 0;
//     s += a[i];                                   share(n); first = 0; limit = n;
//                                                  for (int i = first; i < limit; i++) s' += a[i];
//                                                  atomically s += s'; }
//                                                join();
//
// So every analysis sees the source's loops and names. Once the function has its events, the code
// between `fork` and `join` moves to a function that each thread runs, and `first` and `limit`
// become the thread's own (instrument/teams/). A task runs where it stands.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// For a function whose loops have no labels yet.
void lower_directives(tree function);

}  // namespace tbda::plugin
