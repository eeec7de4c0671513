#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/format/location.h"

namespace tbda::report {

/// Quotes source files, but only with the text that was compiled. Each is read once.
class Sources {
 public:
  /// A file that is not as it was in its old place is looked for from `folder`.
  explicit Sources(std::filesystem::path folder = ".") : folder_(std::move(folder)) {}

  /// The line in printable form, with tabs expanded and no space at its end. There is none if the
  /// file is gone, changed or too short.
  std::optional<std::string> line(const format::SourceFile& file, std::uint32_t number);

  /// From GCC's column, which counts bytes, to one that counts characters.
  std::size_t character_at(const format::SourceFile& file, std::uint32_t line,
                           std::uint32_t column);

  /// Where it is now, or else where it was. Relative if that is within the current folder.
  const std::filesystem::path& path_of(const format::SourceFile& file) { return find(file).path; }

  /// Why it is not quoted, as a sentence.
  const std::optional<std::string>& problem_with(const format::SourceFile& file) {
    return find(file).problem;
  }

  /// Those of the user's files that were asked for.
  const std::vector<std::string>& problems() const { return problems_; }

 private:
  struct Found {
    std::filesystem::path path;
    std::vector<std::string> lines = {};
    std::optional<std::string> problem = {};
  };

  const Found& find(const format::SourceFile& file);
  Found search(const format::SourceFile& file) const;

  std::filesystem::path folder_;
  std::map<std::pair<std::string, std::uint64_t>, Found> files_;  // by path and checksum
  std::vector<std::string> problems_;
};

}  // namespace tbda::report
