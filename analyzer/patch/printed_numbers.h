// When two printed numbers count as the same.
#pragma once

#include <optional>
#include <string_view>

namespace tbda::parallelize {

/// The default allows no difference.
struct Tolerance {
  double share = 0;
  std::optional<double> amount = {};  // else each number has that of its own noise

  bool heeds_noise() const { return share > 0 && !amount; }
};

/// Nothing unless both are finite numbers, and one has a point or an exponent.
std::optional<double> distance_between(std::string_view one, std::string_view other);

/// A share also allows one in the last digit.
bool is_close(std::string_view expected, std::string_view actual, const Tolerance& tolerance,
              double noise);

/// By how much rounding alone may change a number, given what the serial program prints in its
/// place if it rounds up and down. It is zero unless the number is tiny and has no digit to lose.
double noise_of(std::string_view expected, std::string_view up, std::string_view down);

}  // namespace tbda::parallelize
