#include "analyzer/parallelize/expected_files.h"

#include <fmt/format.h>

#include <algorithm>

namespace tbda::parallelize {
namespace {

std::string_view part_written(const WrittenFile& file, bool is_appended_to) {
  const std::size_t start = is_appended_to ? std::min(file.former_size, file.bytes.size()) : 0;
  return std::string_view(file.bytes).substr(start);
}

}  // namespace

ExpectedFiles::ExpectedFiles(const WrittenFiles& first, const WrittenFiles& second,
                             const std::vector<std::string>& ignored) {
  for (const auto& [path, later] : second) {
    const auto earlier = first.find(path);
    const auto is_in_name = [&name = path](const std::string& text) {
      return name.find(text) != name.npos;
    };
    if (earlier == first.end() && std::ranges::none_of(ignored, is_in_name))
      varying_.push_back(path);
    if (earlier == first.end() || std::ranges::count(ignored, path) > 0) continue;
    File file{later.bytes.size() > earlier->second.bytes.size() &&
              later.bytes.starts_with(earlier->second.bytes)};
    const std::string_view one = part_written(earlier->second, file.is_appended_to);
    const std::string_view other = part_written(later, file.is_appended_to);
    if (other.find('\0') == other.npos) {
      file.text = ExpectedOutput::of_runs(one, other, ignored);
    } else if (one.size() == other.size()) {
      file.first = one;
      file.second = other;
    }
    if (file.text || !file.first.empty()) {
      files_.emplace(path, std::move(file));
    } else {
      varying_.push_back(path);
    }
  }
}

std::vector<std::string> ExpectedFiles::compared() const {
  std::vector<std::string> paths;
  for (const auto& [path, file] : files_) paths.push_back(path);
  return paths;
}

FileStamps ExpectedFiles::stamps() const {
  FileStamps stamps;
  for (const auto& [path, file] : files_) {
    if (const std::optional<FileStamp> stamp = stamp_of(path)) stamps[path] = *stamp;
  }
  return stamps;
}

std::string ExpectedFiles::File::difference(std::string_view bytes, double tolerance) const {
  if (text) return text->difference(bytes, tolerance);
  if (bytes.size() != first.size()) {
    return fmt::format("it wrote {} bytes for {}", bytes.size(), first.size());
  }
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (first[at] == second[at] && bytes[at] != first[at]) {
      return fmt::format("it wrote another byte at offset {}", at);
    }
  }
  return "";
}

bool ExpectedFiles::drop_unless_equal(const std::string& path, const WrittenFiles& written) {
  const auto file = files_.find(path);
  const auto actual = written.find(path);
  if (file == files_.end() ||
      (actual != written.end() &&
       file->second.difference(part_written(actual->second, file->second.is_appended_to), 0)
           .empty()))
    return false;
  files_.erase(file);
  return true;
}

std::string ExpectedFiles::difference(const WrittenFiles& written, double tolerance) const {
  for (const auto& [path, file] : files_) {
    const auto actual = written.find(path);
    if (actual == written.end()) return "it did not write " + path;
    const std::string difference =
        file.difference(part_written(actual->second, file.is_appended_to), tolerance);
    if (!difference.empty()) return fmt::format("{} in {}", difference, path);
  }
  return "";
}

}  // namespace tbda::parallelize
