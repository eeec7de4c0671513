#include "analyzer/render/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/utf.hpp>
#include <iterator>

#include "analyzer/core/names.h"

namespace tbda::report {
namespace {

namespace utf = boost::locale::utf;
using Utf8 = utf::utf_traits<char>;

template <class Map>
std::string recoded(std::string_view bytes, Map map) {
  std::string text;
  text.reserve(bytes.size());
  for (const auto* at = bytes.begin(); at != bytes.end();) {
    const auto* start = at;
    utf::code_point character = Utf8::decode(at, bytes.end());
    if (character == utf::illegal || character == utf::incomplete) {
      character = static_cast<unsigned char>(*start);
      at = start + 1;
    }
    Utf8::encode(map(character), std::back_inserter(text));
  }
  return text;
}

/// C0, DEL, C1, the characters that reorder a line, and the two others that XML forbids.
bool is_control(utf::code_point c) {
  return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x202a && c <= 0x202e) ||
         (c >= 0x2066 && c <= 0x2069) || c == 0xfffe || c == 0xffff;
}

}  // namespace

std::string to_utf8(std::string_view bytes) {
  if (std::ranges::all_of(bytes, [](unsigned char c) { return c < 0x80; }))
    return std::string(bytes);
  return recoded(bytes, [](utf::code_point c) { return c; });
}

std::string printable(std::string_view bytes) {
  return recoded(bytes, [](utf::code_point c) { return is_control(c) ? 0xfffd : c; });
}

std::size_t width_of(std::string_view text) { return std::ranges::count_if(text, Utf8::is_lead); }

std::string shortened(std::string_view text, std::size_t width) {
  constexpr std::string_view ellipsis = "...";
  if (width_of(text) <= width) return std::string(text);
  std::size_t end = 0;
  for (std::size_t kept = ellipsis.size(); kept < width; ++kept) {
    for (++end; Utf8::is_trail(text[end]);) ++end;
  }
  return std::string(text.substr(0, end)).append(ellipsis);
}

std::string file_and_line(const graph::Position& position) {
  return fmt::format("{}:{}", printable(position.file->name), position.line);
}

std::string function_in_words(std::string_view name) {
  const std::size_t end = std::min(name.rfind("operator"), name.size());
  std::string bare;
  int depth = 0;
  for (const char c : name.substr(0, end)) {
    depth += c == '<' || c == '(' ? 1 : 0;
    if (depth == 0) bare += c;
    depth -= (c == '>' || c == ')') && depth > 0 ? 1 : 0;
  }
  if (depth == 0) bare += name.substr(end);
  // What is left of anonymous namespaces, and of the functions around a lambda.
  boost::replace_all(bare, "::::", "::");
  boost::replace_all(bare, " const::", "::");
  boost::replace_all(bare, "}::operator()", "}");
  return printable(bare.starts_with("::") ? bare.substr(2) : bare);
}

std::string vector_in_words(const format::Edge& edge) {
  std::string text;
  for (std::size_t entry = 0; entry < edge.minimum.size(); ++entry) {
    const std::int64_t low = edge.minimum[entry];
    const std::int64_t high = edge.maximum[entry];
    text += entry == 0 ? "(" : ", ";
    text += low == high ? std::to_string(low) : std::string(graph::direction(low, high));
  }
  return text.empty() ? text : text + ")";
}

std::string grouped(std::uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string listed(const std::vector<std::string>& items, std::size_t most) {
  const std::size_t shown = items.size() <= most + 1 ? items.size() : most;
  std::string text;
  for (std::size_t at = 0; at < shown; ++at)
    text += (at == 0 ? "" : at + 1 == items.size() ? " and " : ", ") + items[at];
  return shown < items.size() ? fmt::format("{} and {} more", text, items.size() - shown) : text;
}

std::string wrapped(std::string_view text, std::string_view indent) {
  constexpr std::size_t width = 100;
  std::string lines;
  std::string line(indent);
  for (bool is_first = true; !text.empty(); is_first = false) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    if (!is_first && width_of(line) + 1 + width_of(word) > width) {
      lines += line + '\n';
      line = std::string(indent) + ' ';
    }
    line.append(is_first ? "" : " ").append(word);
  }
  return lines + line + '\n';
}

std::string percent(double share) {
  if (share <= 0) return "0%";
  if (share < 0.001) return "<0.1%";
  if (share < 0.0995) return fmt::format("{:.1f}%", 100 * share);
  if (share >= 0.995 && share < 1) return ">99%";
  return fmt::format("{:.0f}%", 100 * share);
}

}  // namespace tbda::report
