#pragma once

#include <string>

namespace tbda::recording {

/// Keeps the ranks of an MPI job from writing one file: `app.tbda` becomes `app.rank3.tbda`. A name
/// that holds the rank's number already stays as it is.
std::string named_for_rank(const std::string& path);

}  // namespace tbda::recording
