// Changes the user's source files so that nothing is lost if tbda is stopped.
#pragma once

#include <vector>

#include "analyzer/parallelize/plan.h"

namespace tbda::parallelize {

/// Each file is replaced whole, and keeps its permissions.
void apply(const Edits& edits);

/// Tries directives in place. Until it ends, each file has its original beside it.
class WorkingCopy {
 public:
  /// For the files of these edits.
  explicit WorkingCopy(const Edits& edits);
  WorkingCopy(const WorkingCopy&) = delete;
  ~WorkingCopy();

  /// Rewrites all of the files, so that every build does the same work.
  void set(const Edits& edits) const;

 private:
  WorkingCopy() = default;  // once this has run, the destructor also follows a failed constructor

  std::vector<const SourceText*> sources_;
};

}  // namespace tbda::parallelize
