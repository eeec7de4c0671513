// Runs a program so that, to whoever started tbda, tbda behaves as that program would.
#pragma once

#include <string>
#include <vector>

#include "analyzer/recording/spool.h"

namespace tbda::recording {

/// Passes signals on, and waits for the program and for the profiled processes that outlive it.
/// Returns its status as `wait` gives it. Signals stay blocked, so that results can be stored.
int supervise(const std::vector<std::string>& words, const Spool& spool);

/// Dies of the signal that killed the program, or returns its exit status.
int end_like(int wait_status);

/// Throws `Error` if it cannot.
[[noreturn]] void become(const std::vector<std::string>& words);

}  // namespace tbda::recording
