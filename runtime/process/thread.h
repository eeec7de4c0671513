// The way from a thread of the program into the runtime, and back.
#pragma once

#include <array>

#include "runtime/abi/hooks.h"

namespace tbda::process {

/// Consumes the thread's records, does `work`, and leaves the buffer empty. That happens with
/// signals blocked and on a stack of the runtime's, so the caller's may be tiny; errno and the
/// floating-point environment stay as they were. A call from within does nothing.
void run_privately(void (*work)(void*), void* argument);

template <class Work>
void run_privately(Work work) {
  run_privately([](void* closure) { (*static_cast<Work*>(closure))(); }, &work);
}

/// Whether this thread has had events, and is running the program's code.
bool is_recording();

/// For a thread of the runtime's, which may still call instrumented code such as `memcpy`.
void ignore_this_thread();

/// See `Process::offer_second_core`.
void offer_second_core();

/// For the child of a fork, whose buffer holds the parent's records.
void abandon_stream();

class Stream;
class Workspace;

/// All that a thread needs to append records.
struct Outlet {
  Workspace* workspace = nullptr;
  Stream* stream = nullptr;
  abi::Buffer buffer = {};
};

/// Gives the calling thread this outlet, and returns the one that it had. Threads that run one at a
/// time hand one on, and so make one stream.
Outlet exchange_outlet(const Outlet& outlet);

/// Lets a signal handler append records although it may have interrupted an append. It has no
/// destructor, because a handler that leaves by a jump or an exception never returns to that
/// append.
class Interruption {
 public:
  Interruption();
  void end() const;

 private:
  abi::Buffer buffer_;
  bool has_words_;
  std::array<abi::Word, abi::max_append_words> words_;
};

}  // namespace tbda::process
