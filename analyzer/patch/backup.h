// What lies beside a source while it is on trial, so that any later process can undo the trial.
#pragma once

#include <string>
#include <vector>

#include "analyzer/patch/source_text.h"
#include "runtime/format/file.h"

namespace tbda::parallelize {

std::string backup_of(const std::string& source);
std::vector<std::string> sources_with_backup(const format::Profile& profile,
                                             const std::string& folder);

bool has_hard_links(const std::string& path);

/// Returns false, and leaves the file alone, unless it holds `expected`. It keeps its permissions,
/// but not its hard links: a write in place could be cut short.
bool replace_text(const std::string& path, std::string_view expected, std::string_view text);

struct Restoration {
  enum class Outcome { as_before, edit_kept, left_to_user };
  Outcome outcome;
  std::string sentence;
};

/// While it exists, no other process can have one for the same source.
class Backup {
 public:
  /// Makes one.
  explicit Backup(const SourceText& source);

  /// Takes over the one that was left behind. Throws `Error` if it is in use.
  explicit Backup(std::string source);

  /// To be called while the source is unpatched, before these go in.
  void record(const std::vector<Insertion>& insertions) const;

  /// Takes the recorded lines out of the source, and nothing else. Then it removes the backup,
  /// unless the source may still hold lines of a trial. An unedited one gets its hard links back.
  Restoration restore() const;

 private:
  std::string source_;
  format::InputFile lock_;
};

}  // namespace tbda::parallelize
