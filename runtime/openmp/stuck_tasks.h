// A task runs at once on the thread that makes it. If it waits for the code that comes after it, it
// would do so for ever, and the process is ended instead.
#pragma once

#include "runtime/openmp/records.h"

namespace tbda::openmp {

/// Takes each step of the calling thread.
void follow_tasks(Step step, Word flags);

/// Whether it runs a task that another implementation could have left for later.
bool is_in_deferrable_task();

/// The calling thread has done more than wait.
void note_progress();

/// It has waited once more. A loop that `is_likely` to be a wait gets less time.
void end_if_stuck(bool is_likely);

}  // namespace tbda::openmp
