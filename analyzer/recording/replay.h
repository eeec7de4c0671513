#pragma once

#include <string>

#include "runtime/format/profile.h"

namespace tbda::recording {

/// The profile that the recorded run would have written. Throws `Error`.
format::Profile replay(const std::string& trace, format::Pairs pairs);

/// Whether it is a regular file that starts as a trace does.
bool is_trace(const std::string& path);

}  // namespace tbda::recording
