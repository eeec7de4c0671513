// When a loop runs by itself, and when on the team. It starts by itself, to be timed, so a short
// loop never wakes the team. After an attempt that did not pay it runs by itself for longer and
// longer, which bounds the loss.

#include <pthread.h>

#include <array>
#include <cerrno>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "runtime/speculation/attempt.h"

// From libgomp, whose header only GCC can read.
extern "C" int omp_get_max_threads();
extern "C" int omp_in_parallel();

namespace tbda::speculation {
namespace {

constexpr std::uint64_t timing_nanoseconds = 100'000;
/// After its first setback, the loop runs by itself this many times as long as the attempt lost.
constexpr double rest_per_loss = 8;
constexpr std::uint64_t most_doublings = 10;
constexpr std::uint64_t all_iterations = UINT64_MAX;

std::uint64_t number_in(const char* variable) {
  const char* text = std::getenv(variable);
  if (text == nullptr) return 0;
  char* end = nullptr;
  const std::uint64_t number = std::strtoull(text, &end, 10);
  if (*end == '\0' && number <= UINT32_MAX) return number;
  std::fprintf(stderr, "tbda: warning: ignoring %s=%s, which is not a count\n", variable, text);
  return 0;
}

struct Settings {
  std::uint64_t chunk_size = number_in("TBDA_SPECULATION_CHUNK");
  bool logs = number_in("TBDA_SPECULATION_LOG") != 0;
};

/// There is one team, as there is one set of signal handlers. The child of a fork has lost
/// libgomp's threads, and would wait for them for ever.
std::atomic_flag team_is_taken;

bool take_team() {
  [[maybe_unused]] static const int registered =
      pthread_atfork(nullptr, nullptr, [] { team_is_taken.test_and_set(); });
  return omp_get_max_threads() > 1 && omp_in_parallel() == 0 &&
         !team_is_taken.test_and_set(std::memory_order_acquire);
}

void log(const char* place, const Tally& tally) {
  constexpr std::array endings{"the loop ended", "an iteration had to run serially",
                               "it was slower than the serial loop"};
  std::fprintf(stderr,
               "tbda: %s: %" PRIu64 " iterations on %d threads, %" PRIu64 " chunks, %" PRIu64
               " squashed, until %s\n",
               place, tally.iterations, tally.threads, tally.chunks, tally.squashes,
               endings.at(static_cast<std::size_t>(tally.ending)));
}

/// How many iterations the loop runs by itself after an attempt that took `spent` nanoseconds.
std::uint64_t rest_after(const Tally& tally, double spent, double serial_cost, Pace& pace) {
  const double loss = spent - static_cast<double>(tally.iterations) * serial_cost;
  pace.setbacks = loss > 0 ? std::min(pace.setbacks + 1, most_doublings) : 0;
  const double rest = std::max<double>(
      std::ldexp(loss * rest_per_loss / 2, static_cast<int>(pace.setbacks)), timing_nanoseconds);
  return tally.chunk_size + static_cast<std::uint64_t>(rest / serial_cost);
}

/// Not inlined, so that its arithmetic stays where the program's flags and traps are put aside.
[[gnu::noinline]] std::uint64_t run_on_team(Loop& loop, Pace& pace, std::uint64_t start,
                                            const Settings& settings, const char* place) {
  const bool is_fixed = settings.chunk_size != 0;
  const auto serial_time = static_cast<double>(start - pace.serial_since);
  const double serial_cost = serial_time / static_cast<double>(pace.serial_iterations + is_fixed);
  const Tally tally = Attempt(loop, serial_cost, settings.chunk_size).run();
  if (settings.logs) log(place, tally);
  const auto spent = static_cast<double>(nanoseconds_now() - start);
  pace.serial_iterations =
      is_fixed ? settings.chunk_size : rest_after(tally, spent, serial_cost, pace);
  return tally.iterations;
}

std::uint64_t speculate(Pace& pace, Body body, void* variables, const char* sites,
                        const char* place, int& error_number) {
  static const Settings settings;
  const std::uint64_t start = nanoseconds_now();
  if (settings.chunk_size == 0 &&
      (pace.serial_iterations == 0 || start - pace.serial_since < timing_nanoseconds)) {
    pace.serial_iterations = 4 * pace.serial_iterations + 1;
    return 0;
  }
  if (!take_team()) {
    pace.serial_iterations = all_iterations;
    return 0;
  }
  std::fenv_t environment;
  std::feholdexcept(&environment);
  Loop loop{body, variables, sites, environment};
  const std::uint64_t iterations = run_on_team(loop, pace, start, settings, place);
  team_is_taken.clear(std::memory_order_release);

  if (loop.error_number != 0) error_number = loop.error_number;
  add_flags(environment, loop.raised);
  std::fesetenv(&environment);
  return iterations;
}

}  // namespace
}  // namespace tbda::speculation

std::uint64_t __tbda_speculate(tbda::speculation::Pace* pace, tbda::speculation::Body body,
                               void* variables, const char* sites, const char* place) {
  using namespace tbda::speculation;
  int error_number = errno;
  const std::uint64_t iterations = speculate(*pace, body, variables, sites, place, error_number);
  pace->serial_since = nanoseconds_now();
  errno = error_number;
  return iterations;
}
