// For the commands that write a profile or a trace.
#pragma once

#include <string>

#include "runtime/format/profile.h"

namespace tbda::cli {

/// Throws `Error` before any long work is done, if `output` cannot be written, is the `input`, or
/// holds something else.
void check_output(const std::string& output, const std::string& input = "");

/// Also says on standard error if it is partial.
void write_profile(const std::string& path, const format::Profile& profile);

}  // namespace tbda::cli
