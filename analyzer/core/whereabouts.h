// Where a source file of a profile is now.
#pragma once

#include <filesystem>

#include "runtime/format/location.h"

namespace tbda::graph {

struct Whereabouts {
  enum State { as_compiled, changed, gone };

  std::filesystem::path path;  // its real one, or the recorded one if it is gone
  State state = gone;
};

/// Looks in the recorded place, and in `folder` under every tail of the recorded path. If no file
/// has that place, as after `-ffile-prefix-map`, it also looks in the folders above.
Whereabouts locate(const format::SourceFile& file, const std::filesystem::path& folder);

}  // namespace tbda::graph
