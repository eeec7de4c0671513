#pragma once

#include <cstdint>
#include <vector>

namespace tbda::races {

/// It advances with each iteration of a work-sharing loop, and wherever the order of accesses may
/// change: at a switch of threads, a task's start or end, and the release of a lock.
using Time = std::uint32_t;

class TimeSet {
 public:
  bool contains(Time time) const;
  /// In intervals.
  std::size_t size() const { return intervals_.size(); }
  TimeSet without(const TimeSet& others) const;

  /// Both are included.
  void add(Time first, Time last);
  void add(const TimeSet& more);
  void clear() { intervals_.clear(); }

 private:
  struct Interval {
    Time first;
    Time last;
  };

  void join_last(std::size_t added);

  std::vector<Interval> intervals_;  // ascending, and apart
};

}  // namespace tbda::races
