// What came before each moment since the last barrier. A thread that sees a signal comes after the
// past of its writer, and after nothing else:
//
//   thread 0   x = 1;                    time 1
//   thread 1   y = 1; flag = 1;          time 2, whose past is 2 alone
//   thread 2   wait(flag); use(x, y);    a race on x, although 1 is less than 2
//
// Each strand keeps only what is new in it, so a past is put together when a signal is seen.
#pragma once

#include <deque>
#include <vector>

#include "runtime/races/tasks.h"

namespace tbda::races {

class Pasts {
 public:
  struct Past {
    TimeSet times;
    Time forgotten = 0;  // any time up to this may belong to it too
  };

  /// Strands come in the order of time. `overheard` are the writes of others that it has read or
  /// updated without waiting for them. Its own signals pass those on, as a counter does.
  void add(Strand strand, std::vector<Time> overheard);

  /// Of all these signals together, but for what the reader knows. `floor` is the first time.
  Past of(std::vector<Time> signals, const Tasks& reader, Time floor) const;

  void clear();

 private:
  struct Entry {
    Strand strand;
    std::vector<Time> overheard;

    std::size_t extras() const { return strand.news.size() + overheard.size(); }
  };

  std::deque<Entry> entries_;
  std::size_t extras_ = 0;
};

}  // namespace tbda::races
