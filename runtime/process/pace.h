// How much of `tbda run --budget` a thread has left.
#pragma once

#include <atomic>
#include <cstddef>

namespace tbda::process {

/// In seconds, since some time in the past.
double monotonic_time();

class Pace {
 public:
  explicit Pace(double factor) : factor_(factor) {}

  // The program's thread comes into the runtime with so many words of records, and goes back.
  void arrive(std::size_t words);
  void depart() { departure_ = monotonic_time(); }

  /// For any thread. The engine has spent so many seconds on watching accesses.
  double seconds_left(double spent) const;

 private:
  double factor_;
  double start_ = monotonic_time();
  double departure_ = start_;
  std::atomic<double> plain_time_ = 0;  // what the program would have taken so far without TBDA
};

}  // namespace tbda::process
