#include "analyzer/patch/written_files.h"

#include <ar.h>
#include <elf.h>
#include <sys/stat.h>

#include <boost/tokenizer.hpp>
#include <filesystem>
#include <set>
#include <thread>

#include "runtime/format/file.h"

namespace tbda::parallelize {
namespace {

namespace fs = std::filesystem;

/// Follows links, since a folder for results is often one.
void add_stamps(const fs::path& path, std::set<std::pair<dev_t, ino_t>>& seen, FileStamps& stamps) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !seen.emplace(status.st_dev, status.st_ino).second)
    return;
  if (const std::optional<FileStamp> stamp = stamp_of(path))
    stamps[path.lexically_normal()] = *stamp;
  std::error_code unreadable;
  for (fs::directory_iterator entry(path, unreadable), end; entry != end;
       entry.increment(unreadable)) {
    if (!entry->path().filename().string().starts_with('.')) add_stamps(*entry, seen, stamps);
  }
}

bool is_for_tools(const fs::path& path) {
  static const std::set<fs::path> extensions{".mod", ".smod", ".gch", ".gcda", ".gcno", ".tbda"};
  if (extensions.contains(path.extension()) || path.filename() == "gmon.out") return true;
  const std::string start = format::InputFile(path).read(SARMAG);
  return start.starts_with(ELFMAG) || start == ARMAG;
}

}  // namespace

std::optional<FileStamp> stamp_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileStamp{status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

FileStamps stamps_around(const std::string& command) {
  FileStamps stamps;
  std::set<std::pair<dev_t, ino_t>> seen;
  add_stamps(".", seen, stamps);
  const boost::escaped_list_separator<char> shell_words("", " \t\n<>=;|&()", "\"'");
  for (const std::string& word : boost::tokenizer(command, shell_words)) {
    // A lone slash is a division more often than a place for results.
    if (word.find_first_not_of('/') != word.npos) add_stamps(word, seen, stamps);
  }
  return stamps;
}

void await_next_file_time() {
  constexpr std::chrono::milliseconds longest_tick(11);
  std::this_thread::sleep_for(longest_tick);
}

WrittenFiles files_written(const FileStamps& before, const FileStamps& after) {
  WrittenFiles files;
  for (const auto& [path, stamp] : after) {
    const auto known = before.find(path);
    const FileStamp former = known != before.end() ? known->second : FileStamp();
    try {
      if (former == stamp || is_for_tools(path)) continue;
      files[path] = {static_cast<std::size_t>(former.size), format::read_file(path)};
    } catch (const format::FileError&) {
      continue;  // another program's, which is gone or private
    }
  }
  return files;
}

}  // namespace tbda::parallelize
