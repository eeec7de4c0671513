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

using Words = std::initializer_list<std::string_view>;

bool is_among(std::string_view token, Words choices);
bool holds_any(Tokens tokens, Words wanted);
bool has_outside_brackets(Tokens tokens, Words wanted);

/// How often the variable is named.
std::size_t count_uses(Tokens tokens, std::string_view name);

/// Or a class of its own, whose functions are as much part of the text.
bool may_have_lambda(Tokens tokens);

/// What stands between the parentheses of the loop that the tokens open with.
Tokens header_of(Tokens loop);

bool is_name_token(std::string_view token);
bool is_number_token(std::string_view token);
bool is_real_literal(std::string_view token);

}  // namespace tbda::plugin::text
