// Colour in text reports. Whether a stream takes it is a property of the stream.
#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

#include "analyzer/verdicts/findings.h"

namespace tbda::report {

enum class Colour : std::uint8_t { bold = 1, faint, red = 31, green, yellow, blue, magenta };

void allow_colour(std::ostream& out);

/// The text as it should be written to `out`.
std::string painted(std::ostream& out, Colour colour, std::string_view text);

Colour colour_of(analysis::Verdict verdict);

/// As `width_of`, for text that may be painted.
std::size_t painted_width(std::string_view text);

}  // namespace tbda::report
