// Names, source text and numbers, made fit for any output.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/core/program.h"

namespace tbda::report {

/// Valid UTF-8. A byte that is not part of a valid sequence is read as Latin-1.
std::string to_utf8(std::string_view bytes);

/// Like `to_utf8`, with U+FFFD for each character that would control a terminal or break XML.
std::string printable(std::string_view bytes);

/// The number of characters in valid UTF-8.
std::size_t width_of(std::string_view text);

/// Valid UTF-8 of at most `width` characters, which ends in "..." if some were cut.
std::string shortened(std::string_view text, std::size_t width);

/// "heat.c:12", printable.
std::string file_and_line(const graph::Position& position);

/// A function's name, printable and without template arguments, parameters and anonymous
/// namespaces.
std::string function_in_words(std::string_view name);

/// "(0, 1, <)": the distance vector, with the direction of each entry that varies. Empty if the
/// edge's ends share no loop.
std::string vector_in_words(const format::Edge& edge);

/// "1,234,567"
std::string grouped(std::uint64_t number);

/// "1 loop", "2,000 loops"
std::string counted(std::uint64_t number, std::string_view noun);

/// "a, b and c", or with more than `most` of them, "a, b and 5 more".
std::string listed(const std::vector<std::string>& items, std::size_t most = 3);

/// A sentence as lines for a terminal, of which the later ones are indented further.
std::string wrapped(std::string_view text, std::string_view indent);

/// "97%", "0.3%", "<0.1%". Only nothing is "0%", and only all is "100%".
std::string percent(double share);

}  // namespace tbda::report
