#pragma once

#include <functional>
#include <string>

#include "runtime/format/profile.h"
#include "runtime/format/trace.h"

namespace tbda::recording {

/// Calls `take` with each chunk, and shows the progress of the `activity`.
void read_trace(const std::string& trace, const std::string& activity,
                const std::function<void(const format::Chunk&)>& take);

/// The profile that the recorded run would have written. Throws `Error`.
format::Profile replay(const std::string& trace, format::Pairs pairs);

}  // namespace tbda::recording
