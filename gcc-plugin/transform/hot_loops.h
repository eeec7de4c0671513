// The loops of the current function, with what the profile says of each.
#pragma once

#include "gcc-plugin/transform/evidence.h"

namespace tbda::plugin {

struct WeighedLoop {
  location_t location = UNKNOWN_LOCATION;
  double mean_iterations = 30;  // unless the profile knows better
  double work = 0;              // its iterations, and those of the loops within it
  const LoopEvidence* seen = nullptr;
  bool is_settled = false;  // nothing more is to be tried with it

  /// For -fopt-info.
  void remark(dump_flags_t kind, const std::string& text) const;
};

class HotLoops {
 public:
  /// Without evidence all loops are hot.
  HotLoops(Evidence* evidence, bool uses_threads);

  bool has_profile() const { return evidence_ != nullptr; }
  bool uses_threads() const { return uses_threads_; }

  /// Adds the loops from that number of GCC's on, as after inlining.
  void weigh_from(int first_number);

  WeighedLoop& operator[](const class loop* loop) { return loops_.at(loop->num); }
  /// Null for a loop of new code.
  const WeighedLoop* find(const class loop* loop) const;

  /// Whether it is hot, and not settled.
  bool is_open(const class loop* loop) const;
  bool has_open_loop() const;

 private:
  bool is_open(const WeighedLoop& loop) const;

  Evidence* evidence_;
  bool uses_threads_;
  std::map<int, WeighedLoop> loops_;  // by GCC's number
};

/// What is left to do to the function, once its loops have been released.
using Change = std::function<void()>;

}  // namespace tbda::plugin
