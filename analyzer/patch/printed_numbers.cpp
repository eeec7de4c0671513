#include "analyzer/patch/printed_numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

namespace tbda::parallelize {
namespace {

struct PrintedNumber {
  double value = 0;
  double last_digit = 0;  // zero for a whole number, which may be a count
};

std::optional<PrintedNumber> number_of(std::string_view printed) {
  std::string word(printed.substr(printed.starts_with('+') ? 1 : 0));
  std::ranges::replace_if(
      word, [](char c) { return c == 'E' || c == 'D'; }, 'e');
  // Fortran drops the letter before an exponent of three digits.
  if (const std::size_t sign = word.find_last_of("+-");
      sign != word.npos && sign + 4 == word.size() && word.find('.') < sign &&
      word[sign - 1] != 'e')
    word.insert(sign, "e");
  PrintedNumber number;
  const char* last = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), last, number.value);
  if (error != std::errc() || stop != last || !std::isfinite(number.value)) return std::nullopt;
  const std::size_t end = std::min(word.find('e'), word.size());
  const std::size_t point = std::min(word.find('.'), end);
  if (point == word.size()) return number;
  const double exponent = end < word.size() ? std::strtod(&word[end + 1], nullptr) : 0;
  number.last_digit = std::pow(10, exponent - (point < end ? end - point - 1 : 0));
  return number;
}

}  // namespace

std::optional<double> distance_between(std::string_view one, std::string_view other) {
  const std::optional<PrintedNumber> a = number_of(one);
  const std::optional<PrintedNumber> b = number_of(other);
  if (!a || !b || a->last_digit + b->last_digit == 0) return std::nullopt;
  return std::abs(a->value - b->value);
}

bool is_close(std::string_view expected, std::string_view actual, const Tolerance& tolerance,
              double noise) {
  const std::optional<double> distance = distance_between(expected, actual);
  if (!distance) return false;
  const double amount = tolerance.heeds_noise() ? noise : tolerance.amount.value_or(0);
  if (amount > 0 && *distance <= amount) return true;
  const PrintedNumber a = *number_of(expected);
  const double rounding = 1.01 * std::min(a.last_digit, number_of(actual)->last_digit);
  return tolerance.share > 0 &&
         *distance <= std::max(tolerance.share * std::abs(a.value), rounding);
}

double noise_of(std::string_view expected, std::string_view up, std::string_view down) {
  constexpr double loudest = 1e-9;
  constexpr double first_digit = 0.1;
  constexpr double margin = 10;  // two runs are a small sample
  const std::optional<double> rise = distance_between(expected, up);
  const std::optional<double> fall = distance_between(expected, down);
  if (!rise || !fall) return 0;
  const PrintedNumber number = *number_of(expected);
  const double size = std::abs(number.value);
  // A change in one direction alone may be a branch that went the other way.
  const bool is_noise = std::min(*rise, *fall) > 1.01 * number.last_digit &&
                        std::max(*rise, *fall) > first_digit * size;
  return is_noise && size < loudest ? std::min(loudest, margin * std::max(*rise, *fall)) : 0;
}

}  // namespace tbda::parallelize
