#include "runtime/process/pace.h"

#include <algorithm>
#include <chrono>

namespace tbda::process {
namespace {

// The time outside the runtime includes that of writing the records, which has to be guessed.
constexpr double seconds_per_word = 0.7e-9;
constexpr double most_slowdown = 3;

constexpr double usable_share = 0.8;   // the rest is for that guess, and for writing the profile
constexpr double first_seconds = 0.2;  // so that a short run is exact

// Where following loops and calls takes all of the budget, a profile should still show something.
constexpr double least_share = 0.15;

}  // namespace

double monotonic_time() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void Pace::arrive(std::size_t words) {
  const double outside = monotonic_time() - departure_;
  const double writing = seconds_per_word * static_cast<double>(words);
  plain_time_ = plain_time_ + std::max(outside - writing, outside / most_slowdown);
}

double Pace::seconds_left(double spent) const {
  const double elapsed = monotonic_time() - start_;
  return first_seconds +
         std::max(usable_share * factor_ * plain_time_ - elapsed, least_share * elapsed - spent);
}

}  // namespace tbda::process
