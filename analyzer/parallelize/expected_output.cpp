#include "analyzer/parallelize/expected_output.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

namespace tbda::parallelize {
namespace {

constexpr std::string_view separators = " \t\r=,;:()[]";

struct Real {
  double value = 0;
  double last_digit = 0;
};

std::optional<Real> real_of(std::string word) {
  std::ranges::replace_if(
      word, [](char c) { return c == 'E' || c == 'D'; }, 'e');
  const std::size_t end = std::min(word.find('e'), word.size());
  const std::size_t point = std::min(word.find('.'), end);
  Real real;
  const char* last = word.data() + word.size();
  if (point == word.size() || std::from_chars(word.data(), last, real.value).ptr != last)
    return std::nullopt;
  const double exponent = end < word.size() ? std::strtod(&word[end + 1], nullptr) : 0;
  real.last_digit = std::pow(10, exponent - (point < end ? end - point - 1 : 0));
  return real;
}

bool is_close(const std::string& expected, const std::string& actual, double tolerance) {
  const std::optional<Real> a = real_of(expected);
  const std::optional<Real> b = real_of(actual);
  if (tolerance == 0 || !a || !b) return false;
  const double rounding = 1.01 * std::min(a->last_digit, b->last_digit);
  return std::abs(a->value - b->value) <= std::max(tolerance * std::abs(a->value), rounding);
}

}  // namespace

std::optional<ExpectedOutput> ExpectedOutput::of_runs(std::string_view first,
                                                      std::string_view second,
                                                      const std::vector<std::string>& ignored) {
  ExpectedOutput expected(first, ignored);
  const std::vector<std::string> again = expected.words_of(second);
  if (again.size() != expected.words_.size()) return std::nullopt;
  for (std::size_t at = 0; at < again.size(); ++at) {
    if (expected.words_[at] != again[at]) expected.words_[at].clear();
  }
  return expected;
}

std::size_t ExpectedOutput::compared_words() const {
  return words_.size() - std::ranges::count(words_, "");
}

std::string ExpectedOutput::difference(std::string_view output, double tolerance) const {
  const std::vector<std::string> actual = words_of(output);
  for (std::size_t at = 0; at < std::min(words_.size(), actual.size()); ++at) {
    if (words_[at].empty() || words_[at] == actual[at] ||
        is_close(words_[at], actual[at], tolerance))
      continue;
    return fmt::format("it printed {:.40} for {:.40}", actual[at], words_[at]);
  }
  if (actual.size() == words_.size()) return "";
  return fmt::format("it printed {} words for {}", actual.size(), words_.size());
}

std::vector<std::string> ExpectedOutput::words_of(std::string_view output) const {
  std::vector<std::string> words;
  while (!output.empty()) {
    const std::string_view line = output.substr(0, output.find('\n'));
    output.remove_prefix(std::min(line.size() + 1, output.size()));
    if (std::ranges::any_of(ignored_, [&](auto& text) { return line.find(text) != line.npos; }))
      continue;
    for (std::size_t at = 0; (at = line.find_first_not_of(separators, at)) != line.npos;) {
      const std::size_t end = line.find_first_of(separators, at);
      words.emplace_back(line.substr(at, end - at));
      at = end;
    }
  }
  return words;
}

}  // namespace tbda::parallelize
