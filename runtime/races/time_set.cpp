#include "runtime/races/time_set.h"

#include <algorithm>

namespace tbda::races {

bool TimeSet::contains(Time time) const {
  const auto found = std::ranges::lower_bound(intervals_, time, {}, &Interval::last);
  return found != intervals_.end() && found->first <= time;
}

TimeSet TimeSet::without(const TimeSet& others) const {
  TimeSet rest;
  const auto end = others.intervals_.end();
  auto other = others.intervals_.begin();
  for (auto [first, last] : intervals_) {
    if (other != end && other->last < first)
      other = std::ranges::lower_bound(other, end, first, {}, &Interval::last);
    for (; other != end && other->first <= last; ++other) {
      if (first < other->first) rest.intervals_.push_back({first, other->first - 1});
      first = other->last + 1;
      if (first > last) break;  // it may cover the next one too
    }
    if (first <= last) rest.intervals_.push_back({first, last});
  }
  return rest;
}

void TimeSet::add(Time first, Time last) {
  intervals_.push_back({first, last});
  join_last(1);
}

void TimeSet::add(const TimeSet& more) {
  if (more.intervals_.empty()) return;
  intervals_.insert(intervals_.end(), more.intervals_.begin(), more.intervals_.end());
  join_last(more.intervals_.size());
}

/// Most of what is added is recent, so only the end of the list is touched.
void TimeSet::join_last(std::size_t added) {
  const auto middle = intervals_.end() - static_cast<std::ptrdiff_t>(added);
  const auto start = std::partition_point(intervals_.begin(), middle, [&](const Interval& old) {
    return old.last + 1 < middle->first;
  });
  std::ranges::inplace_merge(start, middle, intervals_.end(), {}, &Interval::first);
  auto kept = start;
  for (auto next = start + 1; next != intervals_.end(); ++next) {
    if (next->first <= kept->last + 1) {
      kept->last = std::max(kept->last, next->last);
    } else {
      *++kept = *next;
    }
  }
  intervals_.erase(kept + 1, intervals_.end());
}

}  // namespace tbda::races
