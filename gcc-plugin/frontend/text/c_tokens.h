// Just enough of the syntax of C and C++ to find the parts of a statement, without preprocessing.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tbda::plugin::text {

/// Views into the source. A preprocessor line is one token, and comments are none.
using Tokens = std::span<const std::string_view>;

std::vector<std::string_view> tokenize(std::string_view source);

/// The token at an index, or an empty one beyond the ends.
inline std::string_view token_at(Tokens tokens, std::size_t at) {
  return at < tokens.size() ? tokens[at] : "";
}

/// The index after the bracket that closes the one at `at`, or after any other token.
std::size_t skip_group(Tokens tokens, std::size_t at);

/// The index after the statement that starts at `at`.
std::size_t skip_statement(Tokens tokens, std::size_t at);

/// Outside of all brackets.
std::vector<Tokens> split_at(Tokens tokens, std::string_view separator);

/// The first of the wanted tokens outside of all brackets, or the size.
std::size_t find_outside(Tokens tokens, std::initializer_list<std::string_view> wanted);

}  // namespace tbda::plugin::text
