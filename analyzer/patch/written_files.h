// Finds the files that a command writes. It only reads them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace tbda::parallelize {

/// It differs after any write, even of the same bytes.
struct FileStamp {
  std::uint64_t inode = 0;
  std::int64_t size = 0;
  std::int64_t seconds = 0;
  std::int64_t nanoseconds = 0;
  bool operator==(const FileStamp&) const = default;
};

using FileStamps = std::map<std::string, FileStamp>;

/// Nothing unless it is a regular file.
std::optional<FileStamp> stamp_of(const std::string& path);

/// Of the files below the current folder, and at or below the paths that the command names. Hidden
/// ones are left out unless they are named.
FileStamps stamps_around(const std::string& command);

/// Until a write is sure to get a later time than all stamps so far.
void await_next_file_time();

struct WrittenFile {
  std::size_t former_size = 0;
  std::string bytes;
};

using WrittenFiles = std::map<std::string, WrittenFile>;

/// Those that have a new stamp, apart from compiled code and what else only tools read.
WrittenFiles files_written(const FileStamps& before, const FileStamps& after);

}  // namespace tbda::parallelize
