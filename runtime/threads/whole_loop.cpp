// What a loop calls to go to threads as it is. If its addresses are in doubt, the threads first
// find the span that each stretch would touch in each array. They run the loop only if those are
// apart:
//
//     stretch          0            1            2
//     y, written       100..200     200..300     300..400
//     x, read          900..990     910..999     350..950      2 meets only itself: it may run
//
// An inspection takes time. Where it fails, or takes what the threads save, the loop does without
// for its next invocations, and for twice as many each time. Only speed depends on that.
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <memory>

#include "runtime/threads/team.h"

namespace tbda::threads {
namespace {

constexpr std::int64_t most_stretches = 128;  // each is compared with each
constexpr std::uint32_t longest_pause = 1024;

struct Pause {
  Body loop = nullptr;
  std::uint32_t length = 0;  // in invocations
  std::uint32_t left = 0;

  void extend() { left = length = std::min(2 * length + 1, longest_pause); }
};

/// Loops that share an entry only forget their pauses.
Pause& pause_of(Body loop) {
  static thread_local std::array<Pause, 61> pauses;
  Pause& pause = pauses[reinterpret_cast<std::uintptr_t>(loop) % pauses.size()];
  if (pause.loop != loop) pause = {loop};
  return pause;
}

std::int64_t nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

bool meet(const Span& a, const Span& b) {
  return std::max(a.low, b.low) < std::min(a.high, b.high);
}

struct Inspection {
  Inspector inspector;
  void* captured;
  std::int64_t length;  // of a stretch
  std::int64_t arrays;
  Span* spans;  // by stretch, and then by array

  static void run(void* self, std::int64_t first, std::int64_t last) {
    const auto& own = *static_cast<Inspection*>(self);
    own.inspector(own.captured, first, last, own.spans + first / own.length * own.arrays);
  }

  bool are_apart(int a, int b, std::int64_t stretches) const {
    for (std::int64_t one = 0; one < stretches; ++one) {
      for (std::int64_t other = 0; other < stretches; ++other) {
        if (one != other && meet(spans[one * arrays + a], spans[other * arrays + b])) return false;
      }
    }
    return true;
  }
};

bool passes_inspection(Inspector inspector, const char* pairs, void* captured, std::int64_t count,
                       std::int64_t length) {
  const std::int64_t stretches = (count + length - 1) / length;
  const std::int64_t arrays =
      static_cast<unsigned char>(*std::max_element(pairs, pairs + std::strlen(pairs)));
  const int earlier_error = errno;
  const std::unique_ptr<Span, void (*)(void*)> spans(
      static_cast<Span*>(std::malloc(stretches * arrays * sizeof(Span))), std::free);
  errno = earlier_error;  // the inspector may load it
  if (!spans) return false;
  Inspection inspection{inspector, captured, length, arrays, spans.get()};
  run_on_team(Inspection::run, &inspection, count, length, false);
  for (; *pairs != 0; pairs += 2) {
    if (!inspection.are_apart(pairs[0] - 1, pairs[1] - 1, stretches)) return false;
  }
  return true;
}

bool run_inspected(Body body, void* captured, std::int64_t count, int threads, bool sets_errno,
                   Inspector inspector, const char* pairs) {
  Pause& pause = pause_of(body);
  if (pause.left > 0) {
    --pause.left;
    return false;
  }
  const std::int64_t length = std::max(stretch_length(count), count / most_stretches + 1);
  const int earlier_error = errno;
  const std::int64_t start = nanoseconds();
  const bool is_safe = passes_inspection(inspector, pairs, captured, count, length);
  const std::int64_t inspected = nanoseconds();
  errno = earlier_error;
  if (is_safe) run_on_team(body, captured, count, length, sets_errno);
  // Threads share the memory, so each further one is taken to save only half the time of the run.
  const std::int64_t saved = (threads - 1) * (nanoseconds() - inspected) / 2;
  if (is_safe && saved > inspected - start) {
    pause.length = 0;
  } else {
    pause.extend();
  }
  return is_safe;
}

}  // namespace

/// Returns whether it has run the iterations. If not, it has changed nothing that they would not.
extern "C" int __tbda_share_whole(Body body, void* captured, std::int64_t count,
                                  std::int64_t cycles, int is_uneven, int sets_errno,
                                  Inspector inspector, const char* pairs) {
  const int threads = threads_for(count, cycles);
  if (threads < 2) return 0;
  if (inspector != nullptr)
    return run_inspected(body, captured, count, threads, sets_errno != 0, inspector, pairs) ? 1 : 0;
  run_on_team(body, captured, count, is_uneven != 0 ? stretch_length(count) : 0, sets_errno != 0);
  return 1;
}

}  // namespace tbda::threads
