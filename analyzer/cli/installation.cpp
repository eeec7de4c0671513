#include "analyzer/cli/installation.h"

#include "runtime/format/error.h"

namespace tbda::cli {

namespace fs = std::filesystem;

fs::path installed(const fs::path& part) {
  fs::path path = fs::canonical("/proc/self/exe").parent_path().parent_path() / part;
  if (!fs::exists(path)) {
    throw Error(
        path.string() +
        " is missing; run `make` or install TBDA again, and link to tbda rather than copy it");
  }
  return path;
}

}  // namespace tbda::cli
