// Joins the profiles of several runs, one at a time.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "runtime/format/profile.h"

namespace tbda::recording {

/// What one profile brought to a merge.
struct Contribution {
  std::string path;
  std::size_t edges = 0;
  std::size_t new_edges = 0;  // that no profile before it had
};

struct Merged {
  format::Profile profile;
  std::vector<Contribution> contributions;
};

/// Throws `Error` for profiles of two versions of a function and, unless `allows_unrelated`, for
/// those of programs that share none.
Merged merge_profiles(const std::vector<std::string>& paths, bool allows_unrelated);

}  // namespace tbda::recording
