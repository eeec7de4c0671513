// Finds what looks like a date and a time of day. Only the runs can tell if a clock gave it.
#pragma once

#include <string>
#include <string_view>

namespace tbda::parallelize {

/// The first time of day with seconds, together with the date before it. Empty if there is none.
std::string_view timestamp_in(std::string_view line);

/// With `*` for each date and time, as in `run_2030-01-31_23.59.59.log`.
std::string without_timestamps(const std::string& path);

}  // namespace tbda::parallelize
