#include "analyzer/patch/timestamps.h"

#include <algorithm>
#include <array>
#include <ctime>
#include <regex>

namespace tbda::parallelize {
namespace {

constexpr std::array date_formats{"%a %b %e",    "%a %b %d", "%a %b %d %Y", "%a, %d %b %Y",
                                  "%a %d %b %Y", "%b %e %Y", "%d %b %Y",    "%d-%b-%Y",
                                  "%Y-%m-%d",    "%Y/%m/%d", "%m/%d/%Y",    "%m/%d/%y",
                                  "%d/%m/%Y",    "%d/%m/%y", "%d.%m.%Y",    "%d-%m-%Y"};

std::size_t digits_at_start(std::string_view text) {
  return std::min(text.find_first_not_of("0123456789"), text.size());
}

/// Of the `:59:59.25 PM` that follows an hour, or 0.
std::size_t length_after_hour(std::string_view text) {
  std::size_t length = 0;
  for (int field = 0; field < 2; ++field) {
    const std::string_view rest = text.substr(length);
    if (!rest.starts_with(':') || digits_at_start(rest.substr(1)) != 2 || rest[1] > '5') return 0;
    length += 3;
  }
  if (text.substr(length).starts_with('.')) length += 1 + digits_at_start(text.substr(length + 1));
  const std::string_view half_of_day = text.substr(length, 3);
  return half_of_day == " AM" || half_of_day == " PM" ? length + 3 : length;
}

}  // namespace

TimestampFinder::TimestampFinder() {
  constexpr std::time_t day = std::time_t{24} * 60 * 60;
  const std::time_t now = std::time(nullptr);
  for (const std::time_t time : {now - day, now, now + day}) {
    std::tm fields{};
    localtime_r(&time, &fields);
    for (const char* format : date_formats) {
      std::array<char, 32> date{};
      dates_.emplace_back(date.data(), std::strftime(date.data(), date.size(), format, &fields));
    }
  }
}

std::string_view TimestampFinder::first_in(std::string_view line) const {
  for (std::size_t colon = 0; (colon = line.find(':', colon)) != line.npos; ++colon) {
    const std::size_t hour = line.substr(0, colon).find_last_not_of("0123456789") + 1;
    const std::size_t rest = length_after_hour(line.substr(colon));
    if (hour == colon || colon - hour > 2 || rest == 0) continue;
    const std::size_t gap = line.substr(0, hour).find_last_not_of(" ,T") + 1;
    const std::size_t date = length_of_date_ending(line.substr(0, gap));
    const std::size_t begin = date > 0 ? gap - date : hour;
    return line.substr(begin, colon + rest - begin);
  }
  return {};
}

std::size_t TimestampFinder::length_of_date_ending(std::string_view text) const {
  std::size_t longest = 0;
  for (const std::string& date : dates_) {
    if (text.ends_with(date)) longest = std::max(longest, date.size());
  }
  return longest;
}

std::string without_timestamps(const std::string& path) {
  static const std::regex pattern(R"(2\d{3}\D?[01]\d\D?[0-3]\d\D{0,2}[0-2]\d\D?[0-5]\d\D?[0-6]\d)");
  return std::regex_replace(path, pattern, "*");
}

}  // namespace tbda::parallelize
