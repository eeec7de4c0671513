#include "runtime/process/signals.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <memory>
#include <mutex>

#include "runtime/openmp/records.h"
#include "runtime/process/append.h"
#include "runtime/process/lifetime.h"
#include "runtime/process/stack_room.h"
#include "runtime/process/thread.h"

// The C library's other name for `sigaction`, which leads past the interceptor.
extern "C" int __sigaction(int signal, const struct sigaction* action, struct sigaction* old);

namespace tbda::process {
namespace {

using Handler = void (*)(int, siginfo_t*, void*);

/// What the program has set.
struct Disposition {
  std::atomic<Handler> handler = nullptr;  // null for the default
  std::atomic<int> flags = 0;
};

struct Watch {
  std::mutex mutex;
  std::atomic<pid_t> process = 0;
  std::atomic<pid_t> dying_thread = 0;
};

constinit std::array<Disposition, NSIG> dispositions;
constinit Watch watch;

bool is_fatal(int signal) {
  switch (signal) {
    case SIGCHLD:
    case SIGCONT:
    case SIGSTOP:
    case SIGTSTP:
    case SIGTTIN:
    case SIGTTOU:
    case SIGURG:
    case SIGWINCH:
      return false;
    default:
      return true;
  }
}

/// The signal stays blocked until this returns, and so kills where it first arrived.
void save_and_die(int signal, siginfo_t* info, void* /*context*/) {
  if (make_stack_room(*info)) return;
  const Interruption interruption;
  if (watch.process == getpid()) watch.dying_thread = gettid();
  save_before_dying(signal);
  interruption.end();
  struct sigaction fatal {};
  fatal.sa_handler = SIG_DFL;
  __sigaction(signal, &fatal, nullptr);
  raise(signal);
}

// Nothing that needs cleaning up may live across the handler: its exceptions belong to another
// C++ library than ours.
void call_handler(int signal, siginfo_t* info, void* context) {
  if ((dispositions[signal].flags & SA_RESETHAND) == 0 && make_stack_room(*info)) return;
  const Handler handler = dispositions[signal].handler;
  if ((dispositions[signal].flags & SA_RESETHAND) != 0) const DispositionChange by_kernel(signal);
  if (handler == nullptr) {
    raise(signal);  // another thread has just gone back to the default
    return;
  }
  const Interruption interruption;
  // The code may have just announced a directive, which only counts if a step follows at once.
  if (is_recording() && openmp::has_records) openmp::record(abi::Step::approach);
  if (is_recording()) append(head(abi::Op::interrupt, signal));
  handler(signal, info, context);
  if (is_recording()) append(head(abi::Op::interrupt_end));
  // `abort` now restores the default by itself, and raises the signal again.
  if (signal == SIGABRT) save_before_dying(signal);
  interruption.end();
}

bool is_ours(const struct sigaction& action) {
  return action.sa_sigaction == call_handler || action.sa_sigaction == save_and_die;
}

void take_over(int signal) {
  struct sigaction action {};
  if (__sigaction(signal, nullptr, &action) != 0 || is_ours(action)) return;
  const bool is_default = action.sa_handler == SIG_DFL;
  if (action.sa_handler == SIG_IGN) return;
  dispositions[signal].handler = action.sa_sigaction;
  dispositions[signal].flags = action.sa_flags;
  if (!is_default) {
    action.sa_sigaction = call_handler;
    action.sa_flags |= SA_SIGINFO;
  } else if (is_fatal(signal)) {
    action.sa_sigaction = save_and_die;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    sigfillset(&action.sa_mask);
  } else {
    return;
  }
  __sigaction(signal, &action, nullptr);
}

}  // namespace

void watch_signals() {
  const std::lock_guard lock(watch.mutex);
  watch.process = getpid();
  for (int signal = 1; signal < NSIG; ++signal) take_over(signal);
}

void inherit_signals() { std::construct_at(&watch)->process = getpid(); }

DispositionChange::DispositionChange(int signal)
    : signal_(signal), is_watched_(watch.process == getpid() && signal > 0 && signal < NSIG) {
  if (is_watched_) watch.mutex.lock();
}

DispositionChange::~DispositionChange() {
  if (!is_watched_) return;
  const int error = errno;
  take_over(signal_);
  watch.mutex.unlock();
  errno = error;
}

void DispositionChange::disguise(struct sigaction& old) const {
  if (!is_ours(old)) return;
  if (old.sa_sigaction == save_and_die) sigemptyset(&old.sa_mask);
  old.sa_sigaction = dispositions[signal_].handler;
  old.sa_flags = dispositions[signal_].flags;
}

sighandler_t DispositionChange::disguise(sighandler_t old) const {
  struct sigaction action {};
  action.sa_handler = old;
  disguise(action);
  return action.sa_handler;
}

void yield_to_fatal_signal() {
  while (watch.dying_thread != 0 && watch.dying_thread != gettid()) pause();
}

}  // namespace tbda::process
