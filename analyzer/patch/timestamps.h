// Finds what looks like a date and a time of day. Only the runs can tell if a clock gave it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tbda::parallelize {

/// For text that was printed just now.
class TimestampFinder {
 public:
  TimestampFinder();

  /// The first time of day with seconds, or nothing. The date before it is a part of it if that is
  /// within a day of now; any other may be a result.
  std::string_view first_in(std::string_view line) const;

 private:
  std::size_t length_of_date_ending(std::string_view text) const;

  std::vector<std::string> dates_;
};

/// With `*` for each date and time, as in `run_2030-01-31_23.59.59.log`.
std::string without_timestamps(const std::string& path);

}  // namespace tbda::parallelize
