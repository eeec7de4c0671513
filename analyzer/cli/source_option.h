// `--source`, for the commands that quote source files or point into them.
#pragma once

#include <cstdio>

#include "analyzer/cli/command.h"
#include "analyzer/patch/backup.h"
#include "analyzer/render/sources.h"
#include "runtime/format/error.h"

namespace tbda::cli {

class SourceOption {
 public:
  void declare(Options& options) {
    options.text("--source", "FOLDER", folder_, "Where the source is now, if it has moved");
  }

  const std::string& folder() const {
    if (std::error_code error; !std::filesystem::is_directory(folder_, error)) {
      throw Error("--source " + folder_ + " is not a folder");
    }
    return folder_;
  }

  report::Sources sources() const { return report::Sources(folder()); }

 private:
  std::string folder_ = ".";
};

inline void warn_of_backups(const format::Profile& profile, const SourceOption& option) {
  for (const std::string& source : parallelize::sources_with_backup(profile, option.folder())) {
    std::fprintf(stderr,
                 "tbda: %s is the backup of a --verify that has not finished; `tbda parallelize` "
                 "restores the source\n",
                 parallelize::backup_of(source).c_str());
  }
}

/// Says which of the files that a report looked for have moved or changed.
inline void warn_of(const report::Sources& sources) {
  constexpr std::size_t most = 3;
  const std::vector<std::string>& problems = sources.problems();
  for (std::size_t at = 0; at < std::min(problems.size(), most); ++at) {
    std::fprintf(stderr, "tbda: %s\n", problems[at].c_str());
  }
  if (problems.size() > most) {
    std::fprintf(stderr, "tbda: and so for %zu more\n", problems.size() - most);
  }
}

}  // namespace tbda::cli
