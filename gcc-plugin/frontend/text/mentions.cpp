#include "gcc-plugin/frontend/text/mentions.h"

#include <algorithm>
#include <cctype>

namespace tbda::plugin::text {
namespace {

/// The names and the operators between them that lead to the last token. A path that does not start
/// from a name, as in `cells[i].mass`, keeps its first operator.
Tokens path_to_last(Tokens tokens) {
  std::size_t first = tokens.size() - 1;
  while (is_among(token_at(tokens, first - 1), {".", "->", "::"})) {
    --first;
    if (!is_name_token(token_at(tokens, first - 1)) && token_at(tokens, first - 1) != ">") break;
    --first;
  }
  return tokens.subspan(first);
}

/// Nothing unless the tokens stand in one line of the loop, one after the other.
format::Stretch place_of(const SourceFile& file, Tokens loop, Tokens path) {
  const auto start = [](std::string_view token) { return token.data(); };
  const std::size_t first =
      std::ranges::lower_bound(loop, start(path[0]), {}, start) - loop.begin();
  if (first + path.size() > loop.size() ||
      !std::ranges::equal(loop.subspan(first, path.size()), path, {}, start, start))
    return {};
  const char* bytes = file.bytes().data();
  const format::Stretch place{file.position_of(start(path[0]) - bytes),
                              file.position_of(start(path.back()) + path.back().size() - bytes)};
  return place.begin.line == place.end.line ? place : format::Stretch();
}

bool is_in_fortran_name(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$';
}

/// The names and the `%` between them that lead to the end of the text.
std::string_view fortran_path_to_end(std::string_view text) {
  std::size_t first = text.size();
  while (first > 0 && (is_in_fortran_name(text[first - 1]) || text[first - 1] == '%')) --first;
  return text.substr(first);
}

/// Calls `visit` with the path of each component in the text.
template <class Visit>
void for_each_component(std::string_view text, Visit visit) {
  for (std::size_t at = 0; (at = text.find('%', at)) != text.npos;) {
    for (++at; at < text.size() && is_in_fortran_name(text[at]);) ++at;
    visit(fortran_path_to_end(text.substr(0, at)));
  }
}

/// In lower case, up to a comment or a string.
std::string code_of(std::string_view line, std::size_t fixed_width) {
  const std::string code = lower_case(fixed_width > 0 ? line.substr(0, fixed_width) : line);
  const bool is_comment = fixed_width > 0 && (code.starts_with('c') || code.starts_with('*'));
  return is_comment ? "" : code.substr(0, code.find_first_of("!'\""));
}

std::string last_name(std::string_view path) {
  return std::string(path.substr(path.rfind('%') + 1));
}

}  // namespace

Mentions c_mentions(const SourceFile& file, Tokens loop, const Macros& macros) {
  bool pastes = false;
  const std::vector<std::string_view> expanded = expand_macros(loop, [&](std::string_view name) {
    const std::string* definition = macros(name);
    pastes |= definition != nullptr && contains(*definition, "##");
    return definition;
  });
  Mentions mentions;
  if (pastes || may_have_lambda(expanded)) return mentions;
  for (std::size_t at = 0; at < expanded.size(); ++at) {
    if (!is_name_token(expanded[at])) continue;
    const Tokens path = path_to_last(Tokens(expanded).first(at + 1));
    Mention mention{"", place_of(file, loop, path), token_at(expanded, at + 1) == "["};
    mention.is_operand = is_among(token_at(expanded, at + 1), {"[", "."}) ||
                         (token_at(expanded, at - path.size()) == ":" &&
                          token_at(expanded, at + 1) == ")" && !holds_any(expanded, {"?"}));
    for (const std::string_view token : path) mention.path += token;
    mentions[std::string(expanded[at])].push_back(std::move(mention));
  }
  return mentions;
}

// A statement has lost its blanks and its places, and a line may hold only a part of a path, or a
// string. So the lines give the places, if they have as many of each path as the statement.
Mentions fortran_mentions(const SourceFile& file, std::span<const Statement> loop,
                          std::size_t fixed_width, const Macros& macros) {
  std::map<std::string, std::ptrdiff_t> unplaced;  // by path
  for (const Statement& statement : loop) {
    const auto is_macro = [&](std::string_view name) { return macros(name) != nullptr; };
    if (std::ranges::any_of(names_in(statement.spelling), is_macro)) return {};
    for_each_component(statement.text,
                       [&](std::string_view path) { ++unplaced[std::string(path)]; });
  }
  Mentions mentions;
  for (std::uint32_t number = loop.front().first_line; number <= loop.back().last_line; ++number) {
    const std::string code = code_of(file.line(number), fixed_width);
    for_each_component(code, [&](std::string_view path) {
      const auto column = static_cast<std::uint32_t>(path.data() - code.data() + 1);
      const auto end = static_cast<std::uint32_t>(column + path.size());
      mentions[last_name(path)].push_back({std::string(path), {{number, column}, {number, end}}});
      --unplaced[std::string(path)];
    });
  }
  for (const auto& [path, count] : unplaced) {
    if (count != 0) mentions[last_name(path)].clear();
  }
  for (const Statement& statement : loop) {
    for (const std::string_view name : names_in(statement.text))
      mentions.try_emplace(std::string(name));
  }
  return mentions;
}

}  // namespace tbda::plugin::text
