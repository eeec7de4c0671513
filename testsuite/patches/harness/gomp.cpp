// The entry points of libgomp that loop directives need.
//
// Whatever the schedule, chunk c goes to thread c modulo the team's size, so neighbouring chunks
// always meet in the race detector. A loop with `ordered depend` is hidden from the detector and
// gets a hostile schedule instead: a thread runs ahead until it must wait, and stops at each post.

#include <cstdarg>
#include <cstdint>

#include "testsuite/patches/harness/races.h"
#include "testsuite/patches/harness/team.h"
#include "testsuite/patches/harness/watch.h"

namespace harness {
namespace {

using Value = std::uint64_t;  // Both `long` and `unsigned long long` of the entry points.

SharedLoop unsigned_loop(bool up, Value start, Value end, Value step, Value chunk_size) {
  const bool empty = up ? start >= end : start <= end;
  const Value iterations =
      empty ? 0 : ((up ? end - start : start - end) - 1) / (up ? step : -step) + 1;
  return {start, step, iterations, chunk_size};
}

SharedLoop signed_loop(long start, long end, long step, long chunk_size) {
  constexpr Value bias = Value{1} << 63;
  SharedLoop loop = unsigned_loop(step > 0, start + bias, end + bias, step, chunk_size);
  loop.start = start;
  return loop;
}

Value chunk_size_of(const Member& member) {
  const SharedLoop& loop = member.loop;
  return loop.chunk_size ? loop.chunk_size : loop.iterations / member.team->size + 1;
}

bool next_chunk(Value* from, Value* to) {
  Member& member = this_member();
  SharedLoop& loop = member.loop;
  const Value size = chunk_size_of(member);
  const Value first = (loop.chunks_taken++ * member.team->size + member.number) * size;
  if (first >= loop.iterations) return false;
  *from = loop.start + first * loop.step;
  *to = loop.start + (size < loop.iterations - first ? first + size : loop.iterations) * loop.step;
  return true;
}

// Without `from`, the compiled code divides the iterations itself.
bool start_loop(const SharedLoop& loop, Value* from, Value* to, void** buffer = nullptr) {
  Member& member = this_member();
  member.loop = loop;
  if (buffer) {
    if (reinterpret_cast<std::uintptr_t>(*buffer) > sizeof member.team->buffers[0] ||
        member.buffers_taken == sizeof member.team->buffers / sizeof member.team->buffers[0]) {
      fail("harness: too few buffers for loops");
    }
    *buffer = member.team->buffers[member.buffers_taken++];
  }
  return !from || next_chunk(from, to);
}

bool start_ordered(unsigned depth, const Value* counts, Value chunk_size, Value* from, Value* to,
                   void** buffer = nullptr) {
  if (depth > most_ordered_loops) fail("harness: too many ordered loops");
  if (this_member().team->size > 1) watch_accesses_as(unwatched);
  return start_loop({0, 1, counts[0], chunk_size, 0, depth}, from, to, buffer);
}

void post(const Value* iteration) {
  Member& member = this_member();
  for (unsigned k = 0; k < member.loop.ordered_loops; k++) member.posted[k] = iteration[k];
  member.has_posted = true;
  give_way();
}

// As in libgomp, the post of a later iteration by the same thread will do.
bool has_reached(const Member& owner, const Value* iteration, unsigned depth) {
  if (!owner.has_posted) return false;
  for (unsigned k = 0; k < depth; k++) {
    if (owner.posted[k] != iteration[k]) return owner.posted[k] > iteration[k];
  }
  return true;
}

void await_post(Value first, va_list rest) {
  const Member& member = this_member();
  if (member.team->size == 1) return;
  const unsigned depth = member.loop.ordered_loops;
  Value iteration[most_ordered_loops] = {first};
  for (unsigned k = 1; k < depth; k++) iteration[k] = va_arg(rest, Value);
  const Member& owner = member.team->members[first / chunk_size_of(member) % member.team->size];
  while (!has_reached(owner, iteration, depth)) wait_for_others();
}

// A chunk must be one iteration, with one such block.
void enter_ordered_block() {
  const Member& member = this_member();
  const SharedLoop& loop = member.loop;
  const Value turn = member.ordered_iterations - loop.iterations +
                     (loop.chunks_taken - 1) * member.team->size + member.number;
  while (member.team->ordered_blocks_run != turn) wait_for_others();
  enter_lock();
}

void leave_ordered_block() {
  leave_lock();
  this_member().team->ordered_blocks_run++;
  give_way();
}

void end_loop() {
  Member& member = this_member();
  barrier();
  member.has_posted = false;
  if (member.team->size > 1) watch_accesses_as(member.number);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)

#define SCHEDULE(name)                                                                        \
  bool GOMP_loop_##name##_start(long start, long end, long step, long chunk, Value* from,     \
                                Value* to) {                                                  \
    return start_loop(signed_loop(start, end, step, chunk), from, to);                        \
  }                                                                                           \
  bool GOMP_loop_ull_##name##_start(bool up, Value start, Value end, Value step, Value chunk, \
                                    Value* from, Value* to) {                                 \
    return start_loop(unsigned_loop(up, start, end, step, chunk), from, to);                  \
  }                                                                                           \
  void GOMP_parallel_loop_##name(void (*body)(void*), void* data, unsigned size, long start,  \
                                 long end, long step, long chunk) {                           \
    run_team(body, data, size, signed_loop(start, end, step, chunk));                         \
  }                                                                                           \
  bool GOMP_loop_##name##_next(Value* from, Value* to) { return next_chunk(from, to); }       \
  bool GOMP_loop_ull_##name##_next(Value* from, Value* to) { return next_chunk(from, to); }

#define ORDERED_SCHEDULE(name)                                                           \
  bool GOMP_loop_##name##_start(unsigned depth, Value* counts, Value chunk, Value* from, \
                                Value* to) {                                             \
    return start_ordered(depth, counts, chunk, from, to);                                \
  }

#define DOACROSS(name)                                                                         \
  ORDERED_SCHEDULE(name##_static)                                                              \
  ORDERED_SCHEDULE(name##_dynamic)                                                             \
  ORDERED_SCHEDULE(name##_guided)                                                              \
  bool GOMP_loop_##name##_start(unsigned depth, Value* counts, long /*schedule*/, Value chunk, \
                                Value* from, Value* to, void* /*reductions*/, void** buffer) { \
    return start_ordered(depth, counts, chunk, from, to, buffer);                              \
  }

#define POST_AND_WAIT(name)                                      \
  void GOMP_##name##_post(Value* iteration) { post(iteration); } \
  void GOMP_##name##_wait(Value first, ...) {                    \
    va_list rest;                                                \
    va_start(rest, first);                                       \
    await_post(first, rest);                                     \
    va_end(rest);                                                \
  }

extern "C" {

SCHEDULE(static)
SCHEDULE(dynamic)
SCHEDULE(guided)
SCHEDULE(nonmonotonic_dynamic)
SCHEDULE(nonmonotonic_guided)
DOACROSS(doacross)
DOACROSS(ull_doacross)
POST_AND_WAIT(doacross)
POST_AND_WAIT(doacross_ull)

bool GOMP_loop_start(long start, long end, long step, long /*schedule*/, long chunk, Value* from,
                     Value* to, void* /*reductions*/, void** buffer) {
  return start_loop(signed_loop(start, end, step, chunk), from, to, buffer);
}

bool GOMP_loop_ull_start(bool up, Value start, Value end, Value step, long /*schedule*/,
                         Value chunk, Value* from, Value* to, void* /*reductions*/, void** buffer) {
  return start_loop(unsigned_loop(up, start, end, step, chunk), from, to, buffer);
}

bool GOMP_loop_ordered_static_start(long start, long end, long step, long chunk, Value* from,
                                    Value* to) {
  const SharedLoop loop = signed_loop(start, end, step, chunk);
  this_member().ordered_iterations += loop.iterations;
  return start_loop(loop, from, to);
}
bool GOMP_loop_ordered_static_next(Value* from, Value* to) { return next_chunk(from, to); }
void GOMP_ordered_start() { enter_ordered_block(); }
void GOMP_ordered_end() { leave_ordered_block(); }

void GOMP_parallel(void (*body)(void*), void* data, unsigned size) {
  run_team(body, data, size, {});
}
// These teams work in the child of a `fork`, so the runtime of `--threads` need not hear of one.
int __wrap_pthread_atfork(void (*)(), void (*)(), void (*)()) { return 0; }
void GOMP_barrier() { barrier(); }
void GOMP_loop_end() { end_loop(); }
void GOMP_loop_end_nowait() {}
bool GOMP_single_start() { return this_member().number == this_member().team->size - 1; }
void GOMP_atomic_start() { enter_lock(); }
void GOMP_atomic_end() { leave_lock(); }
void GOMP_critical_start() { enter_lock(); }
void GOMP_critical_end() { leave_lock(); }
int omp_get_thread_num() { return this_member().number; }
int omp_get_num_threads() { return this_member().team->size; }
}

// NOLINTEND(readability-identifier-naming)

}  // namespace harness
