#include "gcc-plugin/frontend/text/conditionals.h"

#include <algorithm>

namespace tbda::plugin::text {

std::optional<std::string_view> preprocessor_command(std::string_view line) {
  if (!line.starts_with('#')) return std::nullopt;
  return line.substr(std::min(line.find_first_not_of(" \t", 1), line.size()));
}

bool has_preprocessor_line(const SourceFile& file, std::uint32_t first, std::uint32_t last,
                           std::string_view command) {
  for (std::uint32_t number = first; number <= last; ++number) {
    const std::optional<std::string_view> own = preprocessor_command(file.line(number));
    if (own && own->starts_with(command)) return true;
  }
  return false;
}

bool is_compiled_with(const SourceFile& file, std::uint32_t known, std::uint32_t other) {
  const bool is_forwards = known < other;
  int entered = 0;  // the branches on the way from `known` that are still open
  for (std::uint32_t step = 1; step < (is_forwards ? other - known : known - other); ++step) {
    const std::string_view command =
        preprocessor_command(file.line(is_forwards ? known + step : known - step)).value_or("");
    if (command.starts_with("el")) {
      entered = std::max(entered, 1);
    } else if (command.starts_with(is_forwards ? "if" : "endif")) {
      ++entered;
    } else if (command.starts_with(is_forwards ? "endif" : "if")) {
      entered = std::max(entered - 1, 0);
    }
  }
  return entered == 0;
}

}  // namespace tbda::plugin::text
