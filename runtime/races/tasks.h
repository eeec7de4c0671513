// What is known to have happened before a thread's present, in the real order of tasks.
//
// A task runs as soon as it is made, so the open ones form a stack. Each has the set of times that
// it knows of, beyond what its parent knew when it began:
//
//   x = 1;            time 1   the parent knows 1
//   task { y = x; }   time 2   the child knows 2, and 1 through its parent
//   z = y;            time 3   the parent knows 1 and 3, and so this is a race
//   taskwait                   the parent knows 1 to 3
#pragma once

#include <unordered_map>
#include <vector>

#include "runtime/abi/openmp.h"
#include "runtime/races/time_set.h"

namespace tbda::races {

using abi::Word;

/// A stretch of one task's time, in which it learns nothing.
struct Strand {
  Time first = 0;
  Time last = 0;
  Time previous = 0;  // the last of the task's strand before, or else of its parent's
  TimeSet news = {};  // what the task has learned since then
};

class Tasks {
 public:
  /// Whether the running task knows of a time before the present strand.
  bool knows(Time time) const;

  bool has_asked() const { return stack_.back().has_asked; }
  std::size_t open_groups() const { return groups_.size(); }
  void note_asking() { stack_.back().has_asked = true; }

  /// The running task has run from one time to the other.
  Strand add_strand(Time first, Time last);

  // These are for between two strands.

  void learn(const TimeSet& times) { stack_.back().learn(times); }
  void begin(Word flags);
  void depend(Word address, abi::Depend kind);
  void end();
  void wait_for_children();
  void begin_group() { groups_.emplace_back(); }
  void end_group();
  /// After a barrier that the whole past lies before.
  void forget();

 private:
  /// What a task that names an address waits for: the ends of its earlier siblings that did.
  struct Predecessors {
    TimeSet writer;
    TimeSet readers;
    TimeSet mutexes;
  };

  struct Task {
    Word flags = 0;
    bool has_asked = false;
    TimeSet known = {};
    TimeSet news = {};
    Time latest_first = 0;  // its latest strand, or else its parent's
    Time latest_last = 0;
    TimeSet children = {};  // what those knew at their ends
    std::vector<std::pair<Word, abi::Depend>> dependences = {};
    std::unordered_map<Word, Predecessors> by_address = {};

    void learn(const TimeSet& times) {
      // Two threads that answer each other would else hand their whole past to and fro.
      news.add(times.without(known));
      known.add(times);
    }
  };

  std::vector<Task> stack_{1};
  std::vector<TimeSet> groups_;  // what the tasks that ended within each knew
};

}  // namespace tbda::races
