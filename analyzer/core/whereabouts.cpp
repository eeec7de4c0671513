#include "analyzer/core/whereabouts.h"

#include <vector>

#include "runtime/format/codec.h"

namespace tbda::graph {
namespace {

namespace fs = std::filesystem;

/// A unit may have been compiled from a pipe or a terminal, and reading that would block.
bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

std::vector<fs::path> tails_under(const fs::path& folder, const std::string& path) {
  std::vector<fs::path> places;
  for (std::size_t at = 0; at != std::string::npos; at = path.find('/', at + 1)) {
    places.push_back(folder / fs::path(path.substr(at)).relative_path());
  }
  std::erase_if(places, [](const fs::path& place) { return !is_file(place); });
  return places;
}

}  // namespace

Whereabouts locate(const format::SourceFile& file, const fs::path& folder) {
  const fs::path recorded = folder / file.path;
  const bool is_taken = is_file(recorded);
  // Without a checksum, a file in another place could be any.
  if (file.checksum == 0) {
    return is_taken ? Whereabouts{recorded, Whereabouts::as_compiled} : Whereabouts{file.path};
  }
  const auto is_compiled = [&](const fs::path& place) {
    return file.checksum == format::checksum_of_file(place);
  };
  std::vector<fs::path> near = tails_under(folder, file.path);
  if (is_taken) near.insert(near.begin(), recorded);
  for (const fs::path& place : near) {
    if (is_compiled(place)) return {fs::canonical(place), Whereabouts::as_compiled};
  }
  for (fs::path above = fs::weakly_canonical(folder); !is_taken && above.has_relative_path();) {
    above = above.parent_path();
    for (const fs::path& place : tails_under(above, file.path)) {
      if (is_compiled(place)) return {fs::canonical(place), Whereabouts::as_compiled};
    }
  }
  if (near.empty()) return {file.path};
  return {fs::canonical(near.front()), Whereabouts::changed};
}

}  // namespace tbda::graph
