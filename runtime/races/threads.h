// The state of a team's threads: where each is, what it holds, and what it knows to have happened.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/races/history.h"
#include "runtime/races/sites.h"
#include "runtime/races/tasks.h"
#include "runtime/races/units.h"

namespace tbda::races {

struct Extent {
  Word begin = 0;
  Word size = 0;

  bool holds(Word address) const { return address - begin < size; }
};

/// A unit, known by its first time, has seen a signal.
struct Wait {
  Time unit;
  Stamp signal;

  bool operator==(const Wait&) const = default;
};

/// A thread as a member of one team.
struct Membership {
  Item region;
  Word size = 1;
  Word flags = 0;
  Time start = 0;
  Time barrier = 0;  // the first time after the latest
  Word stack_top = 0;
  // It has asked for its number, used thread-local storage, or read what another left under a lock.
  // So what only this thread touches may have been meant for it alone.
  bool is_personal = false;
  bool has_tasks = false;

  Share share = {};  // the latest
  bool is_in_unit = false;
  Time unit_start = 0;
  Time unit_signal = 0;  // the latest that the unit has waited for
  UnitLog units = {};
  std::vector<Wait> waits = {};
  // Where `Op::loop_next` starts another unit.
  std::size_t unit_depth = 0;
  Index unit_loop = none;

  void forget_units() {
    units.clear();
    waits.clear();
  }
};

/// A private copy that nothing has written yet, or a reduction's.
struct WatchedCopy {
  Extent bytes;
  Item directive;
  Index clause;
  std::optional<format::Operator> update;  // of a reduction
  bool is_used = false;                    // it has been updated, or read for something else
};

/// See `abi::StandIn`.
struct StandIn {
  Extent bytes;
  Word mark;          // that its accesses hold like a lock
  std::size_t teams;  // that the thread was in when it began
};

struct Activation {
  const Function* function = nullptr;
  Word token = 0;
};

/// A thread may hold one many times: a semaphore, as often as it has waited for it.
class HeldLocks {
 public:
  const Locks& names() const { return names_; }
  bool holds(Word name) const { return std::ranges::binary_search(names_, name); }

  void take(Word name) {
    const std::ptrdiff_t at = position_of(name);
    if (!holds(name)) {
      names_.insert(names_.begin() + at, name);
      counts_.insert(counts_.begin() + at, 0);
    }
    ++counts_[at];
  }

  void release(Word name) {
    const std::ptrdiff_t at = position_of(name);
    if (!holds(name) || --counts_[at] != 0) return;
    names_.erase(names_.begin() + at);
    counts_.erase(counts_.begin() + at);
  }

 private:
  std::ptrdiff_t position_of(Word name) const {
    return std::ranges::lower_bound(names_, name) - names_.begin();
  }

  Locks names_;
  std::vector<Word> counts_;
};

struct Thread {
  std::vector<Activation> calls;  // from the one in which the team started
  std::vector<Membership> teams;  // the outermost first
  Tasks tasks;
  // From each time on, the explicit task that ran, or none.
  std::vector<std::pair<Time, Item>> task_log;
  std::vector<Item> open_tasks;

  Word stack_bottom = ~Word{0};
  bool is_stack_exposed = false;  // another thread may have an address in it
  Extent thread_local_storage;
  std::vector<WatchedCopy> copies;
  std::vector<StandIn> stand_ins;

  HeldLocks locks;
  std::vector<HeldLocks> outer_locks;  // of the tasks that it has left for their children
  std::uint32_t lock_set = 0;
  bool is_in_atomic = false;
  Word atomic_address = 0;  // 0 for all
  bool only_reads = false;
  bool has_signalled = false;    // it has written under the lock that it holds
  Time weak_signal = 0;          // that it has read in this unit, though perhaps not waited for
  unsigned initialisations = 0;  // that are open, and run only once
  Stamp unheeded_signal;         // that one of its updates has replaced
  std::vector<Time> overheard;   // see `Pasts::add`; since it last took a signal

  bool needs_care() const { return lock_set != 0 || is_in_atomic || initialisations > 0; }

  void note_personal_work() {
    for (Membership& member : teams) member.is_personal = true;
  }

  /// Of the team that has several threads.
  const Membership& main_team() const {
    const auto found = std::ranges::find_if(teams, [](auto& member) { return member.size > 1; });
    return found != teams.end() ? *found : teams.front();
  }

  Item task_at(Time time) const {
    const auto after = std::ranges::upper_bound(task_log, time, {}, &std::pair<Time, Item>::first);
    return after == task_log.begin() ? Item{} : after[-1].second;
  }
};

}  // namespace tbda::races
