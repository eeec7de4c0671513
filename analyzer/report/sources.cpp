#include "analyzer/report/sources.h"

#include <filesystem>
#include <fstream>

#include "analyzer/report/text.h"

namespace tbda::report {
namespace {

constexpr std::size_t tab_width = 8;
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// As for GCC, a line ends at LF, CRLF or a lone CR.
std::vector<std::string> read_lines(const std::string& path) {
  std::vector<std::string> lines;
  // A unit may have been compiled from a pipe or a terminal, and reading that would block.
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return lines;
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

}  // namespace

std::optional<std::string> Sources::line(const format::SourceFile& file, std::uint32_t number) {
  const auto [entry, is_new] = files_.try_emplace(file.path);
  std::vector<std::string>& lines = entry->second;
  if (is_new) lines = read_lines(file.path);
  if (number == 0 || number > lines.size()) return std::nullopt;
  return printable(without_tabs(to_utf8(lines[number - 1])));
}

}  // namespace tbda::report
