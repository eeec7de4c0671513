// The program must not be able to tell that threads have run its loop. Each computes in the
// caller's rounding mode, and hands back the floating-point flags that it has raised. Of the
// stretches that set `errno`, the last decides. A loop whose calls do not set it may reach the
// caller's through a pointer, so there it is memory like any other.
//
// Each thread starts on an equal part of the stretches, so that it finds its data of the last
// invocation in its cache. Then it helps with the parts of the others.
#include "runtime/threads/team.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <utility>

#include "runtime/speculation/floating_point.h"

extern "C" {
// NOLINTNEXTLINE(readability-identifier-naming)
void GOMP_parallel(void (*run)(void*), void* data, unsigned threads, unsigned flags);
int omp_get_max_threads();
int omp_get_num_threads();
int omp_get_thread_num();
int omp_in_parallel();
}

namespace tbda::threads {
namespace {

constexpr std::int64_t stretches_per_thread = 16;
constexpr std::int64_t most_parts = 32;
constexpr std::int64_t cycles_to_start = 5'000'000;  // the first team may take a millisecond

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

struct alignas(64) Part {
  std::atomic<std::int64_t> taken = 0;  // stretches
};

struct SharedLoop {
  Body body;
  void* captured;
  std::int64_t count;
  std::int64_t length;
  bool sets_errno;
  int* callers_error = &errno;
  int earlier_error = errno;
  std::atomic<bool> has_begun = false;
  std::atomic<bool> is_error_restored = false;
  std::fenv_t environment = {};
  std::array<Part, most_parts> parts = {};
  std::atomic<int> flags = 0;
  // The number of a stretch in the upper half, and its `errno` in the lower.
  std::atomic<std::uint64_t> error = 0;

  void run_stretch(std::uint64_t number, std::int64_t first, std::int64_t behind) {
    if (!sets_errno) return body(captured, first, behind - 1);
    errno = 0;
    body(captured, first, behind - 1);
    if (errno == 0) return;
    const std::uint64_t own = number << 32 | static_cast<std::uint32_t>(errno);
    for (std::uint64_t known = error; known < own && !error.compare_exchange_weak(known, own);)
      continue;
  }

  void run_own_part() {
    const std::int64_t threads = omp_get_num_threads();
    const std::int64_t own = omp_get_thread_num();
    if (length == 0) return run_stretch(own, count * own / threads, count * (own + 1) / threads);
    const std::int64_t stretches = (count + length - 1) / length;
    const std::int64_t used = std::min(threads, most_parts);
    for (std::int64_t turn = 0; turn < used; ++turn) {
      const std::int64_t part = (own + turn) % used;
      const std::int64_t first = stretches * part / used;
      const std::int64_t behind = stretches * (part + 1) / used;
      for (std::int64_t number = 0; (number = first + parts[part].taken++) < behind;)
        run_stretch(number, number * length, std::min((number + 1) * length, count));
    }
  }

  /// Starting a team may change `errno`. The first thread to come undoes that for all.
  void restore_error() {
    if (!has_begun.exchange(true)) {
      *callers_error = earlier_error;
      is_error_restored = true;
    }
    while (!is_error_restored) sched_yield();
  }

  void join() {
    restore_error();
    if (omp_get_thread_num() != 0) keep_signals_away();
    const std::fenv_t raised = tbda::speculation::run_in(environment, [this] { run_own_part(); });
    flags |= (raised.__status_word | raised.__mxcsr) & FE_ALL_EXCEPT;
  }
};

}  // namespace

int threads_for(std::int64_t count, std::int64_t cycles) {
  // In integers, since the program may look at the flag for an inexact result.
  const __int128 work = static_cast<__int128>(count) * cycles;
  if (count < 2 || work < least_cycles || is_forked || omp_in_parallel() != 0) return 1;
  // A program gets threads once it could have used them for as long as they take to start.
  static std::atomic<std::int64_t> forgone = 0;
  if (forgone < cycles_to_start &&
      (forgone += std::min<__int128>(work, cycles_to_start)) < cycles_to_start)
    return 1;
  return omp_get_max_threads();
}

std::int64_t stretch_length(std::int64_t count) {
  return std::max<std::int64_t>(1, count / (stretches_per_thread * omp_get_max_threads()));
}

void run_on_team(Body body, void* captured, std::int64_t count, std::int64_t length,
                 bool sets_errno) {
  SharedLoop loop{body, captured, count, length, sets_errno};
  std::fegetenv(&loop.environment);
  GOMP_parallel([](void* shared) { static_cast<SharedLoop*>(shared)->join(); }, &loop, 0, 0);
  loop.environment.__mxcsr |= loop.flags;
  std::fesetenv(&loop.environment);
  if (sets_errno)
    errno = loop.error != 0 ? static_cast<int>(loop.error & UINT32_MAX) : loop.earlier_error;
}

}  // namespace tbda::threads
