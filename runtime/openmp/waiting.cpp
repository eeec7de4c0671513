// Barriers, locks, and loops that wait for another thread.
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <chrono>
#include <utility>

#include "runtime/openmp/stuck_tasks.h"
#include "runtime/openmp/team.h"

namespace tbda::openmp {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// Lets the others run, if need be at the price of a loop that is no longer seen whole.
void give_way(Member& self, bool may_give_up) {
  Team& team = *self.team;
  const bool is_stuck = ++team.idle_yields > team.members.size() || !yield(self);
  if (!is_stuck) return;
  team.idle_yields = 0;
  if (may_give_up) give_up_turns(team);
  if (self.audience == abi::Audience::nobody)
    record(Step::thread, 0, self.number, static_cast<Word>(self.audience));
  yield(self);
}

/// A thread that comes to the same initialisation or stream sleeps in a library, and keeps the
/// baton.
bool would_block_others(const Member& self) {
  return self.initialisations > 0 || self.held_streams > 0;
}

/// A loop waits if its iterations keep making the same records.
class Polls {
 public:
  void note_synchronisation() { has_synchronised_ = true; }
  void restart() { variations_ = 0; }

  /// `self` is null unless the thread has a team of several.
  void count(Member* self, bool is_likely, bool has_limit) {
    is_likely |= std::exchange(has_synchronised_, false);
    if (!repeats()) {
      repeats_ = 0;
      note_progress();
      if (is_likely && self != nullptr) vary(*self);
    }
    if (++repeats_ == few_repeats) since_ = Clock::now();
    if (repeats_ < few_repeats) return;
    variations_ = 0;
    if (!has_limit) end_if_stuck(is_likely);
    if (self == nullptr) return;
    const auto waited = Clock::now() - since_;
    if (!is_likely && repeats_ % many_repeats != 0 && waited < short_wait) return;
    if (would_block_others(*self) && waited < long_wait) return;
    // To interrupt a guest costs the rest of the profile.
    const bool is_guest = self->number != 0 && self->audience == abi::Audience::first;
    give_way(*self, is_guest ? waited > long_wait : is_likely || waited > short_wait);
    start_ = __tbda_buffer.cursor;
  }

 private:
  static constexpr Word few_repeats = 4;
  static constexpr Word many_repeats = 1024;
  static constexpr Word many_variations = 4096;
  static constexpr auto short_wait = 50ms;
  static constexpr auto long_wait = 2s;

  /// Even a loop whose iterations differ may wait, as for one of several flags. It may also draw
  /// work from a queue, and the others must get some of that for their races to show.
  void vary(Member& self) {
    const bool is_due = std::has_single_bit(++variations_) || variations_ % many_variations == 0;
    if (!is_due || would_block_others(self)) return;
    self.team->idle_yields = 0;
    yield(self);
    start_ = __tbda_buffer.cursor;
  }

  bool repeats() {
    const Word* end = __tbda_buffer.cursor;
    const Word* start = std::exchange(start_, end);
    if (start == nullptr) return true;
    // The buffer was emptied. To guess at more than one iteration would make equal waits differ.
    if (end < start) return __tbda_buffer.limit - start <= std::ssize(latest_);
    if (end - start > std::ssize(latest_)) return false;
    const bool is_same = std::equal(start, end, latest_.begin());
    std::copy(start, end, latest_.begin());
    return is_same;
  }

  std::array<Word, 128> latest_{};
  const Word* start_ = nullptr;
  Word repeats_ = 0;
  Word variations_ = 0;  // since the last wait, barrier or start of a team
  Clock::time_point since_;
  bool has_synchronised_ = false;
};

constinit thread_local Polls polls;

template <class Try>
void acquire(const Try& try_once) {
  polls.note_synchronisation();
  for (bool is_first = true; !try_once(); is_first = false) {
    is_first ? note_progress() : end_if_stuck(true);
    if (Member* self = running_member()) give_way(*self, true);
    sched_yield();  // a thread outside of the team may hold it
  }
}

/// `critical` excludes the threads of the whole process.
struct NamedLock {
  std::atomic<Word> name = 0;
  std::atomic<const void*> owner = nullptr;
  Word depth = 0;

  void take() {
    const void* const self = &polls;
    acquire([&] {
      const void* holder = nullptr;
      return owner.compare_exchange_strong(holder, self) || holder == self;
    });
    ++depth;
  }

  void release() {
    if (--depth == 0) owner.store(nullptr, std::memory_order_release);
  }
};

constinit NamedLock atomic_lock;

/// Once the table is full, further names share locks.
NamedLock& lock_named(Word name) {
  static constinit std::array<NamedLock, 1024> locks;
  for (Word probe = 0; probe < locks.size(); ++probe) {
    NamedLock& lock = locks[(name + probe) % locks.size()];
    Word found = lock.name.load(std::memory_order_relaxed);
    if (found == 0 && lock.name.compare_exchange_strong(found, name)) return lock;
    if (found == name) return lock;
  }
  return locks[name % locks.size()];
}

}  // namespace

void restart_polls() { polls.restart(); }

}  // namespace tbda::openmp

using namespace tbda::openmp;

void __tbda_omp_barrier(Word /*directive*/) {
  Member& self = innermost_member();
  Team& team = *self.team;
  polls.restart();
  if (++team.arrivals < team.members.size()) {
    const Word passed = team.barriers;
    return wait_until(self, [&] { return team.barriers != passed; });
  }
  team.arrivals = team.idle_yields = 0;
  ++team.barriers;
  __tbda_omp_note(0, static_cast<Word>(Step::barrier), team.broadcast != 0 ? 1 : 0, 0, 0);
  // The first thread leads, so that it is the one to take work that any thread may take.
  if (self.number != 0) yield(self);
}

Word __tbda_omp_broadcast(Word directive, Word value) {
  const Member& self = innermost_member();
  if (self.number == 0) self.team->broadcast = value;
  __tbda_omp_barrier(directive);
  return self.team->broadcast;
}

void __tbda_omp_exclude(Word /*directive*/, Word step, Word name, Word only_reads) {
  const auto kind = static_cast<Step>(step);
  if (kind == Step::atomic) await_end_of_loop(innermost_member());
  NamedLock& lock = kind == Step::lock || kind == Step::unlock ? lock_named(name) : atomic_lock;
  kind == Step::lock || kind == Step::atomic ? lock.take() : lock.release();
  __tbda_omp_note(0, step, name, kind == Step::lock ? 1 : only_reads, 0);
}

int __tbda_omp_lock(void* lock, TbdaLocker* take, TbdaLocker* try_lock, Word busy) {
  int result = 0;
  if (running_member() == nullptr && !is_in_deferrable_task()) {
    result = take(lock);
  } else {
    acquire([&] {
      result = try_lock(lock);
      return result != static_cast<int>(busy);
    });
  }
  __tbda_omp_note(0, static_cast<Word>(Step::lock), reinterpret_cast<Word>(lock), 1, 0);
  return result;
}

// A wait may end for no reason, so the caller tests its condition again.
int __tbda_omp_wait(void* condition, void* mutex) {
  auto* held = static_cast<pthread_mutex_t*>(mutex);
  Member* self = running_member();
  if (self == nullptr && !is_in_deferrable_task())
    return pthread_cond_wait(static_cast<pthread_cond_t*>(condition), held);
  record(Step::unlock, 0, reinterpret_cast<Word>(mutex));
  pthread_mutex_unlock(held);
  if (self != nullptr) give_way(*self, true);
  acquire([&] { return pthread_mutex_trylock(held) != EBUSY; });
  record(Step::lock, 0, reinterpret_cast<Word>(mutex), 1);
  return 0;
}

void __tbda_omp_wait_with(void* condition, void* const* unique_lock) {
  __tbda_omp_wait(condition, *unique_lock);
}

void __tbda_omp_hold_stream(int change) {
  if (Member* self = running_member())
    self->held_streams = std::max(self->held_streams + change, 0);
}

void __tbda_omp_poll(Word is_likely, Word has_limit) {
  Member* self = running_member();
  if (self != nullptr || is_in_deferrable_task()) polls.count(self, is_likely != 0, has_limit != 0);
}
