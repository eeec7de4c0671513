// The calls that set the disposition of a signal.
#include "runtime/process/signals.h"

#include "runtime/interceptors/intercept.h"

namespace {

using tbda::process::DispositionChange;

sighandler_t set_by(sighandler_t (*function)(int, sighandler_t), int signal, sighandler_t handler) {
  const DispositionChange change(signal);
  return change.disguise(function(signal, handler));
}

}  // namespace

TBDA_INTERCEPT(int, sigaction,
               (int signal, const struct sigaction* action, struct sigaction* old)) {
  const DispositionChange change(signal);
  const int result = real_sigaction()(signal, action, old);
  if (result == 0 && old != nullptr) change.disguise(*old);
  return result;
}

TBDA_INTERCEPT(sighandler_t, signal, (int signal, sighandler_t handler)) {
  return set_by(real_signal(), signal, handler);
}

// What `signal` stands for under a strict standard, such as -std=c11.
TBDA_INTERCEPT(sighandler_t, __sysv_signal, (int signal, sighandler_t handler)) {
  return set_by(real___sysv_signal(), signal, handler);
}

TBDA_INTERCEPT(sighandler_t, sysv_signal, (int signal, sighandler_t handler)) {
  return set_by(real_sysv_signal(), signal, handler);
}

TBDA_INTERCEPT(sighandler_t, bsd_signal, (int signal, sighandler_t handler)) {
  return set_by(real_bsd_signal(), signal, handler);
}

TBDA_INTERCEPT(sighandler_t, sigset, (int signal, sighandler_t handler)) {
  return set_by(real_sigset(), signal, handler);
}
