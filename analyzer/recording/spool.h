// The folder in which the processes of one run leave their files (runtime/abi/environment.h).
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runtime/format/profile.h"

namespace tbda::recording {

class Spool {
 public:
  /// Makes a new folder within `parent`.
  explicit Spool(const std::filesystem::path& parent);
  Spool(const Spool&) = delete;
  ~Spool();

  const std::filesystem::path& folder() const { return folder_; }

  /// Leaves the folder behind, for when its content cannot be stored elsewhere.
  void keep() { is_kept_ = true; }

  bool is_empty() const { return std::filesystem::is_empty(folder_); }

  /// A process on this machine that is alive and has more to write.
  std::optional<pid_t> running_process() const;

  /// Nothing if no process wrote a profile.
  std::optional<format::Profile> merged_profile() const;

  /// Returns the file in the folder that now holds all traces, if there is any.
  std::optional<std::filesystem::path> joined_trace() const;

 private:
  std::vector<std::filesystem::path> results() const;
  std::vector<std::filesystem::path> markers() const;

  std::filesystem::path folder_;
  bool is_kept_ = false;
};

}  // namespace tbda::recording
