#include "analyzer/render/colour.h"

#include <fmt/core.h>

#include <array>
#include <ostream>

#include "analyzer/render/text.h"

namespace tbda::report {
namespace {

long& takes_colour(std::ostream& out) {
  static const int index = std::ostream::xalloc();
  return out.iword(index);
}

}  // namespace

void allow_colour(std::ostream& out) { takes_colour(out) = 1; }

std::string painted(std::ostream& out, Colour colour, std::string_view text) {
  if (takes_colour(out) == 0 || text.empty()) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", static_cast<int>(colour), text);
}

Colour colour_of(analysis::Verdict verdict) {
  return std::array{Colour::green, Colour::yellow, Colour::red, Colour::magenta, Colour::faint}.at(
      static_cast<std::size_t>(verdict));
}

std::size_t painted_width(std::string_view text) {
  std::size_t width = width_of(text);
  for (auto at = text.find('\033'); at != std::string_view::npos; at = text.find('\033', at + 1)) {
    width -= text.find('m', at) - at + 1;
  }
  return width;
}

}  // namespace tbda::report
