// Instrumented code takes more stack than plain code: its frames are larger, and its tail calls are
// no jumps. So the main thread's stack grows past the program's limit, only when it has to.
#pragma once

#include <csignal>

namespace tbda::process {

/// True if the fault was an overflow of that stack, and the instruction can now be tried again.
bool make_stack_room(const siginfo_t& fault);

}  // namespace tbda::process
