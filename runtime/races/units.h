// Which iteration, section or `single` a thread ran at each time since its team's last barrier.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "runtime/format/directives.h"
#include "runtime/races/time_set.h"

namespace tbda::races {

/// One execution of a work-sharing construct.
struct Share {
  format::Item directive;
  const format::Directive* notes = nullptr;  // null for the code that every thread runs
  std::uint64_t number = 0;                  // the same in all threads of the team
  std::uint64_t total = 0;                   // logical iterations; 0 if that is not known
  std::uint64_t chunk = 0;                   // 0 unless the directive gives it
};

struct Unit {
  Share share;
  std::uint64_t number = 0;

  bool is_shared_out() const { return share.notes != nullptr; }
};

/// Whether OpenMP gives both to one thread, whatever the size of the team.
inline bool have_one_thread(const Unit& a, const Unit& b) {
  if (!a.is_shared_out() || !b.is_shared_out()) return false;
  const Share& one = a.share;
  const Share& other = b.share;
  const bool are_alike = one.notes->is_static && other.notes->is_static && one.total != 0 &&
                         one.total == other.total && one.chunk == other.chunk;
  const std::uint64_t chunk = std::max<std::uint64_t>(one.chunk, 1);
  return (one.number == other.number || are_alike) && a.number / chunk == b.number / chunk;
}

/// Whether one is the code that all threads run, and the other always goes to the first thread.
inline bool is_first_of_static(const Unit& a, const Unit& b) {
  const Unit& unit = a.is_shared_out() ? a : b;
  return a.is_shared_out() != b.is_shared_out() && unit.share.notes->is_static &&
         unit.number < std::max<std::uint64_t>(unit.share.chunk, 1);
}

class UnitLog {
 public:
  /// The thread is in this unit from `time` on.
  void start(Time time, const Unit& unit) { stretches_.push_back({time, 1, unit}); }

  /// The same for the unit after the latest.
  void advance(Time time) {
    Stretch& latest = stretches_.back();
    if (time == latest.start + latest.units) {
      ++latest.units;
    } else {
      start(time, {latest.first.share, latest.first.number + latest.units});
    }
  }

  Unit at(Time time) const {
    const auto after = std::ranges::upper_bound(stretches_, time, {}, &Stretch::start);
    if (after == stretches_.begin()) return {};
    const Stretch& stretch = after[-1];
    return {stretch.first.share,
            stretch.first.number + std::min(time - stretch.start, stretch.units - 1)};
  }

  void clear() { stretches_.clear(); }

 private:
  /// Each of its units but the last took one tick.
  struct Stretch {
    Time start;
    std::uint32_t units;
    Unit first;
  };

  std::vector<Stretch> stretches_;
};

}  // namespace tbda::races
