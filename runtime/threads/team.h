// Divides the iterations of a loop among libgomp's threads.
#pragma once

#include "runtime/threads/abi.h"

namespace tbda::threads {

/// How many a loop should get here and now. `cycles` are those of an iteration.
int threads_for(std::int64_t count, std::int64_t cycles);

/// So that each of them gets several stretches, for a loop whose iterations differ in length.
std::int64_t stretch_length(std::int64_t count);

/// Each thread takes stretches of this length while there are any. With 0 it gets an equal part.
/// `sets_errno` is about the calls of the loop.
void run_on_team(Body body, void* captured, std::int64_t count, std::int64_t length,
                 bool sets_errno);

}  // namespace tbda::threads
