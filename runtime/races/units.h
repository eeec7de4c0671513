// Which iteration, section or `single` a thread ran at each time since its team's last barrier.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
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

inline bool is_one_unit(const Unit& a, const Unit& b) {
  return a.share.number == b.share.number && a.number == b.number;
}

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

  /// It has left the units of a work-sharing construct, for now.
  void end(Time time, const Share& share) {
    start(time, {});
    if (!ends_.empty() && ends_.back().first == share.number) ends_.pop_back();
    ends_.emplace_back(share.number, time - 1);
  }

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
    const Stretch* stretch = stretch_at(time);
    if (stretch == nullptr) return {};
    return {stretch->first.share, stretch->first.number + stretch->units_before(time)};
  }

  /// Of the unit at this time, where there is one.
  Time start_of(Time time) const {
    const Stretch& stretch = *stretch_at(time);
    return stretch.start + stretch.units_before(time);
  }

  /// The last time of its latest units in this construct, if it has had any.
  std::optional<Time> end_of(const Share& share) const {
    const auto found = std::ranges::lower_bound(ends_, share.number, {}, &End::first);
    if (found == ends_.end() || found->first != share.number) return std::nullopt;
    return found->second;
  }

  void clear() {
    stretches_.clear();
    ends_.clear();
  }

 private:
  /// Each of its units but the last took one tick.
  struct Stretch {
    Time start;
    std::uint32_t units;
    Unit first;

    std::uint32_t units_before(Time time) const { return std::min(time - start, units - 1); }
  };

  using End = std::pair<std::uint64_t, Time>;

  const Stretch* stretch_at(Time time) const {
    if (!stretches_.empty() && stretches_.back().start <= time) return &stretches_.back();
    const auto after = std::ranges::upper_bound(stretches_, time, {}, &Stretch::start);
    return after != stretches_.begin() ? &after[-1] : nullptr;
  }

  std::vector<Stretch> stretches_;
  std::vector<End> ends_;  // by the number of the construct
};

}  // namespace tbda::races
