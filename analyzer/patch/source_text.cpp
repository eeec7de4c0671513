#include "analyzer/patch/source_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ostream>
#include <tuple>

namespace tbda::parallelize {
namespace {

constexpr std::string_view blanks = " \t\f";
constexpr std::uint32_t context_lines = 3;

bool is_blank(std::string_view text) { return text.find_first_not_of(" \t\f\r\n") == text.npos; }

std::string with_insertions(std::string_view text, std::size_t start, std::vector<Insertion> all) {
  std::ranges::stable_sort(all, {}, [](const Insertion& one) {
    return std::tuple(one.offset, one.replaced, !one.closes, one.extent);
  });
  std::string result;
  std::size_t done = 0;
  for (const auto& [offset, inserted, closes, extent, replaced] : all) {
    result.append(text.substr(done, offset - start - done)).append(inserted);
    done = offset - start + replaced;
  }
  return result.append(text.substr(done));
}

struct Hunk {
  std::string text;
  std::uint32_t new_lines = 0;

  void add(char mark, std::string_view lines) {
    while (!lines.empty()) {
      const std::size_t length = std::min(lines.find('\n'), lines.size() - 1) + 1;
      text.append(1, mark).append(lines.substr(0, length));
      if (!text.ends_with('\n')) text += "\n\\ No newline at end of file\n";
      new_lines += mark != '-' ? 1 : 0;
      lines.remove_prefix(length);
    }
  }

  void add_change(std::string_view before, std::string_view after) {
    std::string_view front = after.substr(0, after.size() - std::min(before.size(), after.size()));
    const bool is_kept = after.ends_with(before) && (front.empty() || front.ends_with('\n'));
    if (!is_kept) add('-', before);
    add('+', is_kept ? front : after);
    if (is_kept) add(' ', before);
  }
};

}  // namespace

SourceText::SourceText(std::string path, std::string bytes)
    : path_(std::move(path)),
      bytes_(std::move(bytes)),
      newline_(bytes_.find("\r\n") != std::string::npos ? "\r\n" : "\n") {
  for (std::size_t at = 0; at < bytes_.size();) {
    line_starts_.push_back(at);
    at = std::min(bytes_.find('\n', at), bytes_.size() - 1) + 1;
  }
}

std::size_t SourceText::offset_of(std::uint32_t line, std::uint32_t column) const {
  if (line == 0 || line > line_starts_.size()) return bytes_.size();
  return std::min(line_starts_[line - 1] + std::max(column, 1U) - 1, bytes_.size());
}

std::uint32_t SourceText::line_at(std::size_t offset) const {
  return std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin();
}

std::string_view SourceText::whole_line(std::uint32_t number) const {
  return bytes().substr(offset_of(number), offset_of(number + 1) - offset_of(number));
}

std::string_view SourceText::line(std::uint32_t number) const {
  const std::string_view text = whole_line(number);
  return text.substr(0, text.find_last_not_of("\r\n") + 1);
}

std::string SourceText::indent_at(std::size_t offset) const {
  const std::string_view text = line(line_at(offset));
  return std::string(text.substr(0, text.find_first_not_of(blanks)));
}

std::string SourceText::joined(const std::vector<std::string>& lines) const {
  return fmt::format("{}{}", fmt::join(lines, newline_), newline_);
}

Insertion SourceText::lines_before(std::size_t offset,
                                   const std::vector<std::string>& lines) const {
  const std::size_t start = offset_of(line_at(offset));
  if (is_blank(bytes().substr(start, offset - start))) return {start, joined(lines)};
  return {offset, newline_ + joined(lines) + indent_at(offset)};
}

Insertion SourceText::lines_after(std::size_t offset, const std::vector<std::string>& lines) const {
  const std::size_t next = offset_of(line_at(offset) + 1);
  const std::string_view rest = bytes().substr(offset, next - offset);
  const std::size_t comment = rest.find("//");
  // A backslash would carry a comment on to the next line.
  if (next < bytes_.size() &&
      is_blank(rest.substr(0, rest.find('\\') == rest.npos ? comment : rest.npos))) {
    return {next, joined(lines), true};
  }
  return {offset, newline_ + joined(lines), true};
}

std::string SourceText::patched(std::vector<Insertion> insertions) const {
  return with_insertions(bytes_, 0, std::move(insertions));
}

std::map<std::uint32_t, std::vector<Insertion>> SourceText::by_lines(
    const std::vector<Insertion>& all) const {
  std::map<std::uint32_t, std::vector<Insertion>> by_line;
  for (const Insertion& one : all) by_line[line_at(one.offset)].push_back(one);
  return by_line;
}

std::vector<PatchLine> SourceText::changed_lines(const std::vector<Insertion>& insertions) const {
  std::vector<PatchLine> lines;
  for (const auto& [number, own] : by_lines(insertions)) {
    Hunk hunk;
    hunk.add_change(whole_line(number),
                    with_insertions(whole_line(number), offset_of(number), own));
    const SourceText diff("", hunk.text);
    for (std::uint32_t at = 1; !diff.whole_line(at).empty(); ++at) {
      const std::string_view line = diff.line(at);
      if (line[0] != '\\') lines.push_back({line[0], number, std::string(line.substr(1))});
    }
  }
  return lines;
}

void SourceText::write_diff(std::string_view name, const std::vector<Insertion>& insertions,
                            std::ostream& out) const {
  const auto by_line = by_lines(insertions);
  // A tab tells where a name with spaces ends.
  out << fmt::format("--- a/{0}{1}\n+++ b/{0}{1}\n", name, name.find(' ') != name.npos ? "\t" : "");
  std::uint32_t added = 0;
  for (auto change = by_line.begin(); change != by_line.end();) {
    const std::uint32_t first = std::max(change->first, context_lines + 1) - context_lines;
    Hunk hunk;
    std::uint32_t number = first;
    for (std::uint32_t last = change->first; number <= last && number <= line_starts_.size();
         ++number) {
      std::vector<Insertion> own;
      if (change != by_line.end() && change->first == number) {
        own = change++->second;
        const bool joins_next =
            change != by_line.end() && change->first <= number + 2 * context_lines + 1;
        last = joins_next ? change->first : number + context_lines;
      }
      hunk.add_change(whole_line(number),
                      with_insertions(whole_line(number), offset_of(number), own));
    }
    out << fmt::format("@@ -{},{} +{},{} @@\n", first, number - first, first + added,
                       hunk.new_lines)
        << hunk.text;
    added += hunk.new_lines - (number - first);
  }
}

}  // namespace tbda::parallelize
