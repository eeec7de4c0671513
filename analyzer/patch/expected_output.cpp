#include "analyzer/patch/expected_output.h"

#include <fmt/format.h>

#include <algorithm>

#include "analyzer/patch/timestamps.h"

namespace tbda::parallelize {
namespace {

void add_words(std::string_view text, std::vector<std::string_view>& words) {
  constexpr std::string_view separators = " \t\r=,;:()[]";
  for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) != text.npos;) {
    const std::size_t end = text.find_first_of(separators, at);
    words.push_back(text.substr(at, end - at));
    at = end;
  }
}

/// The line of the text that the word is a part of, or as much of it as suits a message.
std::string quoted_line(std::string_view text, std::string_view word) {
  constexpr std::size_t reach = 60;
  const std::size_t at = word.data() - text.data();
  const std::size_t line_begin = text.rfind('\n', at) + 1;
  const std::size_t line_end = std::min(text.find('\n', at), text.size());
  const std::size_t begin = std::max(line_begin, at - std::min(at, reach));
  const std::size_t end = std::min(line_end, at + reach);
  std::string line;
  for (const unsigned char c : text.substr(begin, end - begin)) {
    if (c > ' ') {
      line += static_cast<char>(c);
    } else if (!line.empty() && !line.ends_with(' ')) {
      line += ' ';
    }
  }
  if (line.ends_with(' ')) line.pop_back();
  return fmt::format("\"{}{}{}\"", begin > line_begin ? "..." : "", line,
                     end < line_end ? "..." : "");
}

}  // namespace

bool holds_any(std::string_view text, const std::vector<std::string>& parts) {
  return std::ranges::any_of(parts, [&](auto& part) { return text.find(part) != text.npos; });
}

bool LineChoice::admits(std::string_view line) const {
  return (chosen.empty() || holds_any(line, chosen)) && !holds_any(line, ignored);
}

ExpectedOutput::ExpectedOutput(std::string_view output, LineChoice lines)
    : lines_(std::move(lines)), text_(std::make_shared<std::string>(output)) {
  for (const std::string_view word : words_of(*text_)) words_.push_back({word});
}

std::optional<ExpectedOutput> ExpectedOutput::of_runs(std::string_view first,
                                                      std::string_view second,
                                                      const LineChoice& lines) {
  ExpectedOutput expected(first, lines);
  if (!expected.leave_out_what_varies(second)) return std::nullopt;
  return expected;
}

bool ExpectedOutput::leave_out_what_varies(std::string_view output) {
  const std::vector<std::string_view> again = words_of(output);
  if (again.size() != words_.size()) return false;
  for (std::size_t at = 0; at < again.size(); ++at)
    words_[at].varies |= words_[at].text != again[at];
  return true;
}

void ExpectedOutput::leave_out_thread_counts(std::string_view output, std::uint32_t threads) {
  const std::vector<std::string_view> again = words_of(output);
  if (again.size() != words_.size()) return;
  const std::string count = std::to_string(threads);
  for (std::size_t at = 0; at < again.size(); ++at)
    words_[at].varies |= words_[at].text == "1" && again[at] == count;
}

void ExpectedOutput::measure_noise(std::string_view up, std::string_view down) {
  const std::vector<std::string_view> above = words_of(up);
  const std::vector<std::string_view> below = words_of(down);
  if (above.size() != words_.size() || below.size() != words_.size()) return;
  for (std::size_t at = 0; at < words_.size(); ++at) {
    if (!words_[at].varies) words_[at].noise = noise_of(words_[at].text, above[at], below[at]);
  }
}

std::size_t ExpectedOutput::compared_words() const {
  return std::ranges::count(words_, false, &Word::varies);
}

std::vector<std::string> ExpectedOutput::varying_lines() const {
  std::vector<std::string> lines;
  std::size_t line_end = 0;
  for (const Word& word : words_) {
    const std::size_t at = word.text.data() - text_->data();
    if (!word.varies || at < line_end) continue;
    lines.push_back(quoted_line(*text_, word.text));
    line_end = text_->find('\n', at);
  }
  return lines;
}

std::size_t ExpectedOutput::noisy_words() const {
  return std::ranges::count_if(words_, [](const Word& word) { return word.noise > 0; });
}

std::string ExpectedOutput::difference(std::string_view output, const Tolerance& tolerance) const {
  const std::vector<std::string_view> actual = words_of(output);
  const std::size_t common = std::min(words_.size(), actual.size());
  for (std::size_t at = 0; at < common; ++at) {
    const Word& word = words_[at];
    if (word.varies || word.text == actual[at] ||
        is_close(word.text, actual[at], tolerance, word.noise))
      continue;
    const std::optional<double> distance = distance_between(word.text, actual[at]);
    return fmt::format("it printed {:.40} for {:.40}{} in the line {}", actual[at], word.text,
                       distance ? fmt::format(" (off by {:.2g})", *distance) : "",
                       quoted_line(output, actual[at]));
  }
  if (actual.size() == words_.size()) return "";
  return fmt::format(
      "it printed {} words for {}, {}", actual.size(), words_.size(),
      actual.size() > common
          ? "going on with the line " + quoted_line(output, actual[common])
          : "stopping short of the line " + quoted_line(*text_, words_[common].text));
}

std::vector<std::string_view> ExpectedOutput::words_of(std::string_view output) const {
  const TimestampFinder timestamps;
  std::vector<std::string_view> words;
  while (!output.empty()) {
    std::string_view line = output.substr(0, output.find('\n'));
    output.remove_prefix(std::min(line.size() + 1, output.size()));
    if (!lines_.admits(line)) continue;
    // As one word, so that where the seconds vary, the minutes and the day may too.
    for (std::string_view stamp; !(stamp = timestamps.first_in(line)).empty();) {
      const std::size_t at = stamp.data() - line.data();
      add_words(line.substr(0, at), words);
      words.push_back(stamp);
      line.remove_prefix(at + stamp.size());
    }
    add_words(line, words);
  }
  return words;
}

}  // namespace tbda::parallelize
