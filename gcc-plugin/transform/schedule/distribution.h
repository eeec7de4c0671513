// Keeps GCC's loop distribution (-O3) from new code. That of GCC 12 gives wrong results for some
// generated loops, which it splits behind a test for overlap. A new schedule is distributed
// already, so little is lost. Loops still become `memset` and `memcpy`.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin::schedule {

/// For a function that is new as a whole. The loops of a schedule need no mark.
void mark_as_new_code(tree function);

// Just before that pass, and just after it.
void suspend_distribution();
void resume_distribution();

}  // namespace tbda::plugin::schedule
