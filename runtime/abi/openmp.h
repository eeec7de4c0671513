// What the code of an OpenMP program calls in place of libgomp's constructs, and what that adds to
// the stream. docs/openmp.md explains the whole.
#pragma once

#include <cstdint>

#include "runtime/abi/event.h"

namespace tbda::abi {

/// What an `Op::openmp` tells of. Traces store the numbers. Each line names the operands in use.
/// Where it may lie outside of a team, a step that names a directive follows an `Op::resume`.
enum class Step : std::uint8_t {
  fork = 0,    // the size of the team, its `TeamFlags`
  join = 1,    // the innermost team of the running thread ends
  thread = 2,  // number, `Audience`: the following records are this thread's
  start = 3,   // the top of the stack that it has in this team; where its TLS begins and ends
  end = 4,     // a thread other than the first has finished
  barrier =
      5,      // the innermost team's last thread has arrived; whether the team has had a broadcast
  guest = 6,  // the lowest and the highest address of a stack that now joins the first thread's
  asks = 7,   // the code asks for the number of its thread
  share =
      8,     // a work-sharing construct starts; its logical iterations, those of a chunk, its units
  unit = 9,  // a stretch of iterations, a section or a `single` starts; its logical number
  unit_end = 10,

  lock = 11,  // its name or address; whether the thread got it
  unlock = 12,
  atomic = 13,  // the address, or 0 for all that follows; whether it only reads
  atomic_end = 14,
  ordered = 15,
  ordered_end = 16,

  task = 17,    // its `TaskFlags`
  depend = 18,  // address, `Depend`
  task_end = 19,
  taskwait = 20,
  taskgroup = 21,
  taskgroup_end = 22,

  copy = 23,      // address, size, clause: a private copy that has no value yet, or a reduction's
  stand_in = 24,  // address, size, `StandIn`
  misread = 25,   // whether it is one; which of the directive's `suspect_reads`
  approach = 26,  // a `fork` follows, once libgomp has made the team
  flag = 27,      // address, size: a loop that flushes is about to read it
  once = 28,      // 1 where a one-time initialisation starts, 0 where it ends; whether it does
  stuck = 29,     // the running task waits in vain, and the process ends
  last = stuck,
};

constexpr Word head(Step step, std::uint32_t directive = 0) {
  return head(Op::openmp, directive << 8 | static_cast<std::uint32_t>(step));
}
constexpr Step step_of(Word head) { return static_cast<Step>(index_of(head) & 0xff); }
/// Among those of the running function.
constexpr std::uint32_t directive_of(Word head) { return index_of(head) >> 8; }

/// Which engine a thread's records are for.
enum class Audience : std::uint8_t {
  first,  // the first thread's, whose work-sharing construct it continues
  own,
  nobody,  // it had to be interrupted as the first thread's guest, and so neither can go on
};

struct TeamFlags {
  static constexpr Word league = 1;  // of `teams`
  static constexpr Word alone = 2;   // the program asked for one thread
};

struct ShareFlags {
  static constexpr Word includes_limit = 1;  // the test is `<=` or `>=`
  static constexpr Word ordered = 2;
  static constexpr Word round_robin = 4;  // by chunks, rather than one block for each thread
  static constexpr Word everyone = 8;     // one unit for each thread, which is no logical unit
};

struct TaskFlags {
  static constexpr Word undeferred = 1;
  static constexpr Word final = 2;
};

/// Where iterations or tasks run in their order anyway, one variable stands in for all their
/// copies.
enum class StandIn : std::uint8_t {
  for_threads,  // of the next work-sharing construct
  for_tasks,
  end,     // of the latest
  result,  // the tasks are done, and the original has their result
  last = result,
};

enum class Depend : std::uint8_t { in, out, mutex, last = mutex };

/// The values in which one thread's code differs from the serial form.
enum class Own : std::uint8_t {
  thread,  // its number
  first,   // of the loop's counter
  limit,
  stride,   // from the counter's value in this iteration to that in the thread's next
  is_last,  // it ran the last iteration or section
  is_turn,  // it is to run the next section
};

inline constexpr unsigned most_threads = 256;

}  // namespace tbda::abi

// NOLINTBEGIN(bugprone-reserved-identifier): these names must not collide with a program's
#pragma GCC visibility push(default)
extern "C" {

using TbdaBody = void(void*);
using TbdaTeamStarter = void(TbdaBody*, void*, unsigned, unsigned);
using TbdaLocker = int(void*);

/// Once in a process, sets the size of a team for which the program names none.
void __tbda_omp_set_up(void (*set_num_threads)(int));

/// Runs a parallel region. `threads` is 0 for the default. The functions are libgomp's, which the
/// runtime must not need.
void __tbda_omp_parallel(tbda::abi::Word directive, tbda::abi::Word threads, tbda::abi::Word flags,
                         TbdaBody* body, void* data, TbdaTeamStarter* start_team,
                         int (*get_max_threads)(), int (*get_num_threads)(),
                         int (*get_thread_num)());
int __tbda_omp_get_team_num();
int __tbda_omp_get_num_teams();

/// It stands for `omp_fulfill_event`. A task is complete when its code is.
void __tbda_omp_fulfill_event();

/// Appends a record, and does nothing else.
void __tbda_omp_note(tbda::abi::Word directive, tbda::abi::Word step, tbda::abi::Word a,
                     tbda::abi::Word b, tbda::abi::Word c);

// A work-sharing construct: `share`, `bounds` for a loop, `enter`, the units, `exit`, the code that
// combines private copies, and `leave`.

/// `count` is of the outermost loop, and `total` of all that are collapsed, or 0 if not known.
void __tbda_omp_share(tbda::abi::Word directive, tbda::abi::Word count, tbda::abi::Word total,
                      tbda::abi::Word chunk, tbda::abi::Word flags, tbda::abi::Word token);
void __tbda_omp_bounds(tbda::abi::Word directive, tbda::abi::Word first, tbda::abi::Word step,
                       tbda::abi::Word limit);
/// These take the head of the record that opens or closes the loop, or 0.
void __tbda_omp_enter(tbda::abi::Word directive, tbda::abi::Word record);
void __tbda_omp_exit(tbda::abi::Word directive, tbda::abi::Word record);
/// At the start of each iteration of a loop that is dealt out in chunks.
void __tbda_omp_iterate(tbda::abi::Word directive);
void __tbda_omp_leave(tbda::abi::Word directive);
tbda::abi::Word __tbda_omp_own(tbda::abi::Word what);

void __tbda_omp_barrier(tbda::abi::Word directive);
/// A barrier that returns the first thread's argument.
tbda::abi::Word __tbda_omp_broadcast(tbda::abi::Word directive, tbda::abi::Word value);

/// `name` is a hash. The step is `lock`, `unlock`, `atomic` or `atomic_end`.
void __tbda_omp_exclude(tbda::abi::Word directive, tbda::abi::Word step, tbda::abi::Word name,
                        tbda::abi::Word only_reads);
/// Takes a lock of the program's. `try_lock` returns `busy` while another thread holds it.
int __tbda_omp_lock(void* lock, TbdaLocker* take, TbdaLocker* try_lock, tbda::abi::Word busy);

/// These stand for `pthread_cond_wait` and `std::condition_variable::wait`.
int __tbda_omp_wait(void* condition, void* mutex);
void __tbda_omp_wait_with(void* condition, void* const* unique_lock);

/// The thread has taken a stream's lock (1), failed to (0), or released it (-1).
void __tbda_omp_hold_stream(int change);

/// After each iteration of a loop that may wait for another thread. It `has_limit` if a counter
/// ends it.
void __tbda_omp_poll(tbda::abi::Word is_likely, tbda::abi::Word has_limit);
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier)
