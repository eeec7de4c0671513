// Divides the iterations of a rescheduled loop among libgomp's threads. The program must not be
// able to tell: each thread computes in the caller's rounding mode, and hands back the
// floating-point flags and the `errno` that it has raised.
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <utility>

#include "runtime/speculation/floating_point.h"

extern "C" {
// NOLINTNEXTLINE(readability-identifier-naming)
void GOMP_parallel(void (*run)(void*), void* data, unsigned threads, unsigned flags);
int omp_get_num_threads();
int omp_get_thread_num();
int omp_in_parallel();
}

namespace {

using Body = void (*)(void* captured, std::int64_t first, std::int64_t last);

constexpr std::int64_t least_cycles = 60000;  // a team costs about a tenth of that
constexpr std::int64_t stretches_per_thread = 16;

/// libgomp's threads do not exist in the child of a `fork`, and it would wait for them.
bool is_forked = false;
[[gnu::constructor]] void watch_forks() {
  pthread_atfork(nullptr, nullptr, [] { is_forked = true; });
}

/// The program expects a signal on one of its own threads, or to find it pending.
void keep_signals_away() {
  static thread_local bool is_done = false;
  if (std::exchange(is_done, true)) return;
  sigset_t signals;
  sigfillset(&signals);
  for (const int fault : {SIGBUS, SIGFPE, SIGILL, SIGSEGV}) sigdelset(&signals, fault);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

struct SharedLoop {
  Body body;
  void* captured;
  std::int64_t count;
  bool is_uneven;
  std::fenv_t environment = {};
  std::atomic<std::int64_t> next = 0;
  std::atomic<int> flags = 0;
  std::atomic<int> error = 0;  // the plugin takes only loops whose errors are all alike

  void run_own_part() {
    const std::int64_t threads = omp_get_num_threads();
    if (!is_uneven) {
      const std::int64_t own = omp_get_thread_num();
      return body(captured, count * own / threads, count * (own + 1) / threads - 1);
    }
    const std::int64_t length = std::max<std::int64_t>(1, count / (stretches_per_thread * threads));
    for (std::int64_t first = next.fetch_add(length); first < count; first = next.fetch_add(length))
      body(captured, first, std::min(first + length, count) - 1);
  }

  void join() {
    if (omp_get_thread_num() != 0) keep_signals_away();
    errno = 0;
    const std::fenv_t raised = tbda::speculation::run_in(environment, [this] { run_own_part(); });
    flags |= (raised.__status_word | raised.__mxcsr) & FE_ALL_EXCEPT;
    if (errno != 0) error = errno;
  }
};

}  // namespace

extern "C" void __tbda_share(Body body, void* captured, std::int64_t count, std::int64_t cycles,
                             int is_uneven) {
  // In integers, since the program may look at the flag for an inexact result.
  const __int128 work = static_cast<__int128>(count) * cycles;
  if (count < 2 || work < least_cycles || is_forked || omp_in_parallel() != 0)
    return body(captured, 0, count - 1);

  const int earlier_error = errno;
  SharedLoop loop{body, captured, count, is_uneven != 0};
  std::fegetenv(&loop.environment);
  GOMP_parallel([](void* shared) { static_cast<SharedLoop*>(shared)->join(); }, &loop, 0, 0);
  loop.environment.__mxcsr |= loop.flags;
  std::fesetenv(&loop.environment);
  errno = loop.error != 0 ? loop.error.load() : earlier_error;
}
