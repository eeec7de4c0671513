// A **phase** is what a team does from one barrier to the next. Its races follow from its records
// and from the state in which it starts, so one that equals an earlier phase needs no second look.
// The checker only takes the state in which that one ended.
#pragma once

#include <map>
#include <span>

#include "runtime/races/checker.h"
#include "runtime/races/repeats.h"

namespace tbda::races {

class Phases {
 public:
  explicit Phases(Checker& checker) : checker_(checker) {}
  Phases(const Phases&) = delete;

  /// The next records are a new team's, which starts here.
  void begin_team(Activation place);
  /// Whole records of the team.
  void add(std::span<const Word> records) { repeats_.add(records); }
  /// The last of them was a barrier of all its threads, or its end.
  void end_phase();
  /// Brings the checker up to date.
  void settle() { repeats_.settle(); }

 private:
  void start_phase();

  Checker& checker_;
  Activation place_;
  std::size_t kept_bytes_ = 0;
  Repeats repeats_{[this](std::span<const Word> records) { checker_.consume(records, place_); },
                   kept_bytes_, false};
  std::map<engine::Digest, Checker::State> ends_;
};

}  // namespace tbda::races
