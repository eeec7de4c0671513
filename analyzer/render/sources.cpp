#include "analyzer/render/sources.h"

#include <fmt/core.h>

#include <fstream>

#include "analyzer/core/whereabouts.h"
#include "analyzer/render/text.h"

namespace tbda::report {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t tab_width = 8;
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// As for GCC, a line ends at LF, CRLF or a lone CR.
std::vector<std::string> read_lines(const std::string& path) {
  std::vector<std::string> lines;
  std::ifstream in(path, std::ios::binary);
  for (std::string text; std::getline(in, text);) {
    if (lines.empty() && text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    if (text.ends_with('\r')) text.pop_back();
    lines.emplace_back();
    for (const char c : text) {
      if (c == '\r') {
        lines.emplace_back();
      } else {
        lines.back() += c;
      }
    }
  }
  return lines;
}

std::string without_tabs(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '\t') {
      result.append(tab_width - width_of(result) % tab_width, ' ');
    } else {
      result += c;
    }
  }
  result.erase(result.find_last_not_of(' ') + 1);
  return result;
}

fs::path shortest(const fs::path& path) {
  std::error_code ignored;
  const fs::path relative = fs::proximate(path, ignored);
  return relative.empty() || *relative.begin() == ".." ? fs::absolute(path).lexically_normal()
                                                       : relative;
}

}  // namespace

Sources::Found Sources::search(const format::SourceFile& file) const {
  const graph::Whereabouts place = graph::locate(file, folder_);
  const fs::path path = shortest(place.path);
  if (place.state == graph::Whereabouts::as_compiled) return {path, read_lines(place.path)};
  return {path,
          {},
          fmt::format("{} {} since the build, and is not quoted; --source FOLDER finds a copy",
                      printable(path.string()),
                      place.state == graph::Whereabouts::gone ? "has moved" : "has changed")};
}

const Sources::Found& Sources::find(const format::SourceFile& file) {
  const auto [entry, is_new] = files_.try_emplace({file.path, file.checksum});
  Found& found = entry->second;
  if (is_new) found = search(file);
  if (is_new && found.problem && !file.is_system) problems_.push_back(*found.problem);
  return found;
}

std::size_t Sources::character_at(const format::SourceFile& file, std::uint32_t line,
                                  std::uint32_t column) {
  const std::vector<std::string>& lines = find(file).lines;
  if (line == 0 || line > lines.size() || column == 0) return std::max(column, 1U);
  return 1 + width_of(to_utf8(std::string_view(lines[line - 1]).substr(0, column - 1)));
}

std::optional<std::string> Sources::line(const format::SourceFile& file, std::uint32_t number) {
  const std::vector<std::string>& lines = find(file).lines;
  if (number == 0 || number > lines.size()) return std::nullopt;
  return printable(without_tabs(to_utf8(lines[number - 1])));
}

}  // namespace tbda::report
