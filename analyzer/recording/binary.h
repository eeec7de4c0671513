#pragma once

#include <string>

#include "runtime/format/profile.h"

namespace tbda::recording {

/// Reads a profile. For a program, library or object file that `tbda cc` built, gives the profile
/// of no run. Throws `Error`.
format::Profile read_profile_or_binary(const std::string& path);

}  // namespace tbda::recording
