#include "analyzer/parallelize/timestamps.h"

#include <algorithm>
#include <regex>

namespace tbda::parallelize {
namespace {

std::regex timestamp_pattern() {
  const std::string weekday = "(Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? ";
  const std::string month = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*";
  const std::string date = month + R"( +\d\d?,?( \d{4})?|\d\d? )" + month +
                           R"( \d{4}|\d{4}[-/]\d\d[-/]\d\d|\d\d[-/.]\d\d[-/.](\d\d){1,2})";
  const std::string time = R"([0-2]?\d:[0-5]\d:[0-6]\d(\.\d+)?(?!\d)( [AP]M)?)";
  return std::regex("\\b((" + weekday + ")?(" + date + ")[ ,T]+)?" + time);
}

}  // namespace

std::string_view timestamp_in(std::string_view line) {
  // The pattern is slow, so it sees only the surroundings of two colons that may hold minutes.
  constexpr std::size_t reach = 48;
  constexpr std::size_t next_colon = 3;
  for (std::size_t at = 0; (at = line.find(':', at)) != line.npos; ++at) {
    if (at + next_colon >= line.size() || line[at + next_colon] != ':') continue;
    static const std::regex pattern = timestamp_pattern();
    const char* colon = &line[at];
    std::cmatch match;
    if (std::regex_search(colon - std::min(at, reach), colon + std::min(line.size() - at, reach),
                          match, pattern) &&
        match[0].first < colon)
      return {match[0].first, match[0].second};
  }
  return {};
}

std::string without_timestamps(const std::string& path) {
  static const std::regex pattern(R"(2\d{3}\D?[01]\d\D?[0-3]\d\D{0,2}[0-2]\d\D?[0-5]\d\D?[0-6]\d)");
  return std::regex_replace(path, pattern, "*");
}

}  // namespace tbda::parallelize
