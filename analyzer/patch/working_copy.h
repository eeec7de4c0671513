// Changes the user's source files so that nothing is lost if they are edited or tbda is stopped.
#pragma once

#include <functional>
#include <list>
#include <string>

#include "analyzer/patch/backup.h"
#include "analyzer/patch/plan.h"

namespace tbda::parallelize {

using Progress = std::function<void(const std::string&)>;

/// Each file is replaced whole, and keeps its permissions. None is, if one was edited.
void apply(const Edits& edits, const Progress& say);

/// Cleans up after a working copy that was killed. Throws `Error` if that takes the user's help.
void recover_sources(const format::Profile& profile, const std::string& folder,
                     const Progress& say);

/// Tries directives in place. Until it ends, each file has its original beside it.
class WorkingCopy {
 public:
  /// For the files of these edits.
  WorkingCopy(const Edits& edits, Progress say);
  WorkingCopy(const WorkingCopy&) = delete;
  ~WorkingCopy();

  /// Rewrites all of the files, so that every build does the same work.
  void set(const Edits& edits);

  /// Throws `Error` if someone else has changed a file, as `set` does.
  void check_unedited() const;

 private:
  struct File {
    explicit File(const SourceText& original)
        : source(original),
          had_links(has_hard_links(original.path())),
          backup(original),
          text(original.bytes()) {}

    void replace(std::string next);

    const SourceText& source;
    bool had_links;
    Backup backup;
    std::string text;  // as last written
  };

  // Once this has run, the destructor also follows a failed constructor.
  explicit WorkingCopy(Progress say) : say_(std::move(say)) {}

  Progress say_;
  std::list<File> files_;
};

}  // namespace tbda::parallelize
