#include "analyzer/patch/expected_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "analyzer/patch/timestamps.h"

namespace tbda::parallelize {
namespace {

std::string difference_in_bytes(std::string_view first, std::string_view second,
                                std::string_view bytes) {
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

}  // namespace

const WrittenFile* ExpectedFiles::File::among(const WrittenFiles& written) const {
  if (!has_timestamp) return written.contains(name) ? &written.at(name) : nullptr;
  const auto fits = [&](const auto& file) { return without_timestamps(file.first) == name; };
  return std::ranges::count_if(written, fits) == 1 ? &std::ranges::find_if(written, fits)->second
                                                   : nullptr;
}

std::optional<std::string_view> ExpectedFiles::File::part_written(
    const WrittenFiles& written) const {
  const WrittenFile* file = among(written);
  if (file == nullptr) return std::nullopt;
  const std::size_t start = is_appended_to ? std::min(file->former_size, file->bytes.size()) : 0;
  return std::string_view(file->bytes).substr(start);
}

ExpectedFiles::ExpectedFiles(const WrittenFiles& first, const WrittenFiles& second,
                             const LineChoice& lines) {
  for (const auto& [path, later] : second) {
    const bool is_new = !first.contains(path);
    if (is_new ? holds_any(path, lines.ignored) : std::ranges::count(lines.ignored, path) > 0)
      continue;
    File file{is_new ? without_timestamps(path) : path, is_new};
    const WrittenFile* earlier = file.among(first);
    if (earlier == nullptr || file.among(second) == nullptr) {
      varying_.push_back(path);
      continue;
    }
    file.is_appended_to = !is_new && later.bytes.size() > earlier->bytes.size() &&
                          later.bytes.starts_with(earlier->bytes);
    const std::string_view one = *file.part_written(first);
    const std::string_view other = *file.part_written(second);
    if (other.find('\0') == other.npos) {
      file.text = ExpectedOutput::of_runs(
          one, other, holds_any(one, lines.chosen) ? lines : LineChoice{{}, lines.ignored});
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

void ExpectedFiles::leave_out_what_varies(const WrittenFiles& written) {
  for (auto& [path, file] : files_) {
    const std::optional<std::string_view> part = file.part_written(written);
    if (file.text && part) file.text->leave_out_what_varies(*part);
  }
}

void ExpectedFiles::leave_out_thread_counts(const WrittenFiles& written, std::uint32_t threads) {
  for (auto& [path, file] : files_) {
    const std::optional<std::string_view> part = file.part_written(written);
    if (file.text && part) file.text->leave_out_thread_counts(*part, threads);
  }
}

void ExpectedFiles::measure_noise(const WrittenFiles& up, const WrittenFiles& down) {
  for (auto& [path, file] : files_) {
    const std::optional<std::string_view> above = file.part_written(up);
    const std::optional<std::string_view> below = file.part_written(down);
    if (file.text && above && below) file.text->measure_noise(*above, *below);
  }
}

std::vector<std::string> ExpectedFiles::varying_lines() const {
  std::vector<std::string> lines;
  for (const auto& [path, file] : files_) {
    if (!file.text) continue;
    for (const std::string& line : file.text->varying_lines())
      lines.push_back(fmt::format("{} in {}", line, file.name));
  }
  return lines;
}

std::size_t ExpectedFiles::noisy_words() const {
  std::size_t count = 0;
  for (const auto& [path, file] : files_) count += file.text ? file.text->noisy_words() : 0;
  return count;
}

bool ExpectedFiles::has_line_with(std::string_view text) const {
  return std::ranges::any_of(files_, [&](const auto& file) {
    return file.second.text && file.second.text->has_line_with(text);
  });
}

std::vector<std::string> ExpectedFiles::compared() const {
  std::vector<std::string> names;
  for (const auto& [path, file] : files_) names.push_back(file.name);
  return names;
}

std::vector<std::string> ExpectedFiles::dated() const {
  std::vector<std::string> names;
  for (const auto& [path, file] : files_) {
    if (file.has_timestamp) names.push_back(file.name);
  }
  return names;
}

FileStamps ExpectedFiles::stamps(const std::string& command) const {
  FileStamps stamps;
  for (const auto& [path, file] : files_) {
    if (file.has_timestamp) return stamps_around(command);
    if (const std::optional<FileStamp> stamp = stamp_of(path)) stamps[path] = *stamp;
  }
  return stamps;
}

std::string ExpectedFiles::File::difference(const WrittenFiles& written,
                                            const Tolerance& tolerance) const {
  const std::optional<std::string_view> part = part_written(written);
  if (!part) return "it did not write " + name;
  const std::string found =
      text ? text->difference(*part, tolerance) : difference_in_bytes(first, second, *part);
  return found.empty() ? "" : fmt::format("{} in {}", found, name);
}

bool ExpectedFiles::drop_unless_equal(const std::string& path, const WrittenFiles& written) {
  const auto file = files_.find(path);
  if (file == files_.end() || file->second.difference(written, {}).empty()) return false;
  files_.erase(file);
  return true;
}

std::string ExpectedFiles::difference(const WrittenFiles& written,
                                      const Tolerance& tolerance) const {
  for (const auto& [path, file] : files_) {
    if (std::string found = file.difference(written, tolerance); !found.empty()) return found;
  }
  return "";
}

}  // namespace tbda::parallelize
