#include "gcc-plugin/frontend/text/c_tokens.h"

#include <algorithm>
#include <cctype>

namespace tbda::plugin::text {
namespace {

bool is_word(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '$' || c >= 0x80; }

std::size_t through(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t at = text.find(end, from);
  return at == text.npos ? text.size() : at + end.size();
}

/// Up to a character that no backslash escapes, or the end of the line.
std::size_t up_to(std::string_view text, char end) {
  std::size_t at = 1;
  for (; at < text.size() && text[at] != end && text[at] != '\n'; ++at) {
    if (text[at] == '\\') at += text.substr(at + 1).starts_with("\r\n") ? 2 : 1;
  }
  return std::min(at, text.size());
}

std::size_t word_length(std::string_view text) {
  const bool is_number = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  const auto continues = [&](char c) {
    return is_word(c) || (is_number && (c == '.' || c == '\''));
  };
  const std::size_t length = std::ranges::find_if_not(text, continues) - text.begin();
  if (!text.substr(length - 1).starts_with("R\"")) return length;
  const std::size_t open = through(text, "(", length);
  return through(text, ")" + std::string(text.substr(length + 1, open - length - 2)) + '"', open);
}

std::size_t token_length(std::string_view text) {
  if (text.starts_with("/*")) return through(text, "*/", 2);
  if (text.starts_with("//") || text[0] == '#') return up_to(text, '\n');
  if (text[0] == '"' || text[0] == '\'') return std::min(up_to(text, text[0]) + 1, text.size());
  if (is_word(text[0])) return word_length(text);
  for (const std::string_view mark :
       {"<<=", ">>=", "++", "--", "->", "::", "<<", ">>", "&&", "||", "<=",
        ">=",  "==",  "!=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="}) {
    if (text.starts_with(mark)) return mark.size();
  }
  return 1;
}

}  // namespace

std::vector<std::string_view> tokenize(std::string_view source) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (source.starts_with(byte_order_mark)) source.remove_prefix(byte_order_mark.size());
  std::vector<std::string_view> tokens;
  for (;;) {
    source.remove_prefix(std::min(source.find_first_not_of(" \t\r\n\f\v\\"), source.size()));
    if (source.empty()) return tokens;
    const std::string_view token = source.substr(0, token_length(source));
    if (!token.starts_with("//") && !token.starts_with("/*")) tokens.push_back(token);
    source.remove_prefix(token.size());
  }
}

std::size_t skip_group(Tokens tokens, std::size_t at) {
  for (int depth = 0; at < tokens.size();) {
    const std::string_view token = tokens[at++];
    if (token == "(" || token == "[" || token == "{") ++depth;
    if (token == ")" || token == "]" || token == "}") --depth;
    if (depth <= 0) break;
  }
  return std::min(at, tokens.size());
}

std::size_t skip_statement(Tokens tokens, std::size_t at) {
  const std::string_view first = token_at(tokens, at);
  if (first == "{") return skip_group(tokens, at);
  if (first.starts_with('#')) return skip_statement(tokens, at + 1);
  if (first == "[" && token_at(tokens, at + 1) == "[")
    return skip_statement(tokens, skip_group(tokens, at));
  if (token_at(tokens, at + 1) == ":") return skip_statement(tokens, at + 2);
  if (first == "try") {
    at = skip_group(tokens, at + 1);
    while (token_at(tokens, at) == "catch") at = skip_group(tokens, skip_group(tokens, at + 1));
    return at;
  }
  if (first == "do") return skip_statement(tokens, skip_statement(tokens, at + 1));
  if (first == "for" || first == "while" || first == "switch" || first == "if") {
    at += token_at(tokens, at + 1) == "constexpr" ? 2 : 1;
    at = skip_statement(tokens, skip_group(tokens, at));
    return first == "if" && token_at(tokens, at) == "else" ? skip_statement(tokens, at + 1) : at;
  }
  while (at < tokens.size() && tokens[at] != ";" && tokens[at] != "}") at = skip_group(tokens, at);
  return token_at(tokens, at) == ";" ? at + 1 : at;
}

std::vector<Tokens> split_at(Tokens tokens, std::string_view separator) {
  std::vector<Tokens> parts;
  for (Tokens rest = tokens;; rest = rest.subspan(parts.back().size() + 1)) {
    parts.push_back(rest.first(find_outside(rest, {separator})));
    if (parts.back().size() == rest.size()) return parts;
  }
}

std::size_t find_outside(Tokens tokens, std::initializer_list<std::string_view> wanted) {
  std::size_t at = 0;
  while (at < tokens.size() && std::ranges::count(wanted, tokens[at]) == 0)
    at = skip_group(tokens, at);
  return at;
}

bool is_among(std::string_view token, Words choices) {
  return std::ranges::count(choices, token) > 0;
}

bool holds_any(Tokens tokens, Words wanted) {
  return std::ranges::any_of(tokens, [&](auto token) { return is_among(token, wanted); });
}

bool has_outside_brackets(Tokens tokens, Words wanted) {
  return find_outside(tokens, wanted) < tokens.size();
}

std::size_t count_uses(Tokens tokens, std::string_view name) {
  std::size_t uses = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at)
    uses += tokens[at] == name && !is_among(token_at(tokens, at - 1), {".", "->", "::"}) ? 1 : 0;
  return uses;
}

bool may_have_lambda(Tokens tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view before = token_at(tokens, at - 1);
    if (tokens[at] == "{" && is_among(token_at(tokens, at - 2), {"struct", "class", "union"}))
      return true;
    if (tokens[at] != "[") continue;
    const bool ends_operand =
        (is_name_token(before) && !is_among(before, {"return", "else", "do"})) ||
        is_among(before, {")", "]"});
    // A lambda can follow `if (c)` as a subscript follows `(p)`, but only it has a body.
    std::size_t next = skip_group(tokens, at);
    if (before == ")" && token_at(tokens, next) == "(") next = skip_group(tokens, next);
    const bool has_body = is_among(token_at(tokens, next), {"{", "mutable", "noexcept"});
    if (!ends_operand || (before == ")" && has_body)) return true;
  }
  return false;
}

Tokens header_of(Tokens loop) {
  const std::size_t body = skip_group(loop, 1);
  return body < 3 ? Tokens() : loop.first(body - 1).subspan(2);
}

bool is_real_literal(std::string_view token) {
  if (!is_number_token(token)) return false;
  const bool is_hexadecimal = token.starts_with("0x") || token.starts_with("0X");
  return token.find_first_of(is_hexadecimal ? ".pP" : ".eE") != token.npos;
}

bool is_name_token(std::string_view token) {
  return !token.empty() &&
         (std::isalpha(static_cast<unsigned char>(token[0])) != 0 || token[0] == '_');
}

bool is_number_token(std::string_view token) {
  return !token.empty() && std::isdigit(static_cast<unsigned char>(token[0])) != 0;
}

}  // namespace tbda::plugin::text
