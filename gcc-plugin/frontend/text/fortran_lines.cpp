// The lines that a directive needs in other places of a Fortran program.
#include <algorithm>

#include "gcc-plugin/frontend/text/conditionals.h"
#include "gcc-plugin/frontend/text/fortran_text.h"

namespace tbda::plugin::text {
namespace {

/// Where the action of a logical `if` starts on its last line, or `npos`.
std::size_t start_of_action(std::string_view line, std::string_view keyword, bool is_fixed) {
  const std::string lower = lower_case(line.substr(0, line.find_first_of("'\"!")));
  // Within a test, no name follows a parenthesis that closes.
  std::size_t end_of_test = is_fixed ? 6 : 0;
  for (std::size_t at = lower.find(')'); at != std::string::npos; at = lower.find(')', at + 1)) {
    const std::size_t next = lower.find_first_not_of(" \t", at + 1);
    if (next != std::string::npos && lower[next] == keyword[0]) end_of_test = next;
  }
  const std::size_t start = lower.find_first_not_of(" \t&", end_of_test);
  return start != std::string::npos && lower.compare(start, keyword.size(), keyword) == 0
             ? start
             : std::string::npos;
}

}  // namespace

// The second thread in `exit` would end the process before the first has written out the units.
std::vector<format::AddedLines> FortranText::lock_for_stop(std::uint32_t line) const {
  const std::size_t at = statement_at(line);
  const auto holds_it = [&](const Statement& loop) { return loop.is_concurrent && loop.end >= at; };
  if (plain_statement_at(line) == nullptr ||
      std::ranges::any_of(Statements(statements_).first(at), holds_it))
    return {};
  const Statement& statement = statements_[at];
  const std::string_view action = action_of(statement);
  const std::string_view keyword = action.starts_with("stop")        ? "stop"
                                   : action.starts_with("errorstop") ? "error"
                                   : action.starts_with("callexit")  ? "call"
                                                                     : "";
  if (keyword.empty()) return {};
  const std::string opening = "!$omp critical (tbda_stop)";
  const std::string closing = "!$omp end critical (tbda_stop)";
  if (action.size() == statement.text.size())
    return {{.line = statement.first_line, .lines = {opening}},
            {.line = statement.last_line + 1, .lines = {closing}, .closes = true}};

  // A copy of the test comes first, so that no thread gets to the original's STOP.
  const std::string_view last =
      file_.line(statement.last_line)
          .substr(0, fixed_width_ > 0 ? fixed_width_ : std::string_view::npos);
  const std::size_t start = start_of_action(last, keyword, fixed_width_ > 0);
  if (start == std::string::npos || (fixed_width_ > 0 && start < 6)) return {};
  format::AddedLines copy{.line = statement.first_line};
  for (std::uint32_t number = statement.first_line; number < statement.last_line; ++number)
    copy.lines.emplace_back(file_.line(number));
  const std::string indent(std::min<std::size_t>(start, 6), ' ');
  copy.lines.insert(copy.lines.end(),
                    {std::string(last.substr(0, start)) + "then", opening,
                     indent + std::string(last.substr(start)), closing, indent + "end if"});
  return {copy};
}

std::map<std::string, std::vector<std::uint32_t>> FortranText::places_for_threadprivate() const {
  std::map<std::string, std::vector<std::uint32_t>> places;
  // In the present procedure, and then in each interface body that is open within it.
  std::vector<std::set<std::string>> declared(1);
  for (std::size_t at = 0; at < statements_.size(); ++at) {
    const Statement& statement = statements_[at];
    const std::string text = without_groups(statement.text);
    if (is_assignment(statement.text)) continue;
    if (opens_interface(statement)) declared.emplace_back();
    if (text.starts_with("endinterface") && declared.size() > 1) declared.pop_back();
    if (ends_procedure(statement) ||
        (text == "contains" && !is_in_type(Statements(statements_).subspan(at))))
      declared.back().clear();
    for (std::size_t open = text.starts_with("common") ? text.find('/') : std::string::npos;
         open != std::string::npos;) {
      const std::size_t close = text.find('/', open + 1);
      const std::string name = text.substr(open + 1, close - open - 1);
      const bool is_new = declared.back().insert(name).second;
      const bool may_be_left_out =
          open > text.find('/') &&
          has_preprocessor_line(file_, statement.first_line, statement.last_line);
      places[name].push_back(is_new && !may_be_left_out ? line_behind(at, statement.first_line)
                                                        : 0);
      open = close != std::string::npos ? text.find('/', close + 1) : close;
    }
  }
  return places;
}

bool FortranText::has_protected() const {
  return std::ranges::any_of(statements_,
                             [](const Statement& one) { return contains(one.text, "protected"); });
}

bool FortranText::has_labels() const { return std::ranges::any_of(statements_, &Statement::label); }

bool FortranText::may_refuse_threadprivate() const {
  return std::ranges::any_of(statements_, [&](const Statement& statement) {
    const std::string prefix = is_assignment(statement.text) ? "" : prefix_of(statement.first_line);
    return has_keyword(statement.text, "equivalence(") || contains(prefix, "pure") ||
           contains(prefix, "elemental");
  });
}

}  // namespace tbda::plugin::text
