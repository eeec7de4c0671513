// Where the parts of TBDA are: beside the running program, in a build tree or an installed prefix.
#pragma once

#include <filesystem>

namespace tbda::cli {

/// Throws `Error` if the part is missing.
std::filesystem::path installed(const std::filesystem::path& part);

}  // namespace tbda::cli
