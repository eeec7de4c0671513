#pragma once

#include <string>

namespace tbda::recording {

/// Keeps the ranks of an MPI job from writing one file: `app.tbda` becomes `app.rank3.tbda`. No
/// rank can tell what name the others were given, so a number in it makes no exception.
std::string named_for_rank(const std::string& path);

}  // namespace tbda::recording
