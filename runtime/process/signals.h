// The runtime stands between the kernel and the program's signal handlers, to keep the buffer
// whole. Where a signal would kill the process, it saves the profile first. The program sees
// neither.
#pragma once

#include <csignal>

#include "runtime/process/signal_mask.h"

namespace tbda::process {

/// Takes over the dispositions that the process has now.
void watch_signals();
void inherit_signals();

/// Brackets a call of the C library that may set the disposition of a signal.
class DispositionChange {
 public:
  explicit DispositionChange(int signal);
  DispositionChange(const DispositionChange&) = delete;
  ~DispositionChange();

  /// Turn the old disposition that the call gave back into the one that the program had set.
  void disguise(struct sigaction& old) const;
  sighandler_t disguise(sighandler_t old) const;

 private:
  SignalsBlocked blocked_;
  int signal_;
  bool is_watched_;
};

/// Never returns while another thread is saving the profile on its way to die, so that the process
/// still ends by that signal.
void yield_to_fatal_signal();

}  // namespace tbda::process
