#include "gcc-plugin/frontend/text/source_file.h"

#include <algorithm>
#include <cctype>

namespace tbda::plugin::text {

SourceFile::SourceFile(std::string bytes) : bytes_(std::move(bytes)) {
  for (std::size_t at = 0; at < bytes_.size();) {
    line_starts_.push_back(at);
    at = std::min(bytes_.find('\n', at), bytes_.size() - 1) + 1;
  }
}

std::string_view SourceFile::line(std::uint32_t number) const {
  const std::size_t start = offset_of({number, 1});
  const std::string_view text = bytes().substr(start, offset_of({number + 1, 1}) - start);
  return text.substr(0, text.find_last_not_of("\r\n") + 1);
}

std::size_t SourceFile::offset_of(TextPosition position) const {
  if (position.line == 0 || position.line > line_count()) return bytes_.size();
  const std::size_t column = std::max(position.column, 1U) - 1;
  return std::min(line_starts_[position.line - 1] + column, bytes_.size());
}

TextPosition SourceFile::position_of(std::size_t offset) const {
  const std::uint32_t line = std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin();
  return {line, static_cast<std::uint32_t>(offset - line_starts_[line - 1] + 1)};
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

}  // namespace tbda::plugin::text
