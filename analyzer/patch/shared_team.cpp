#include "analyzer/patch/shared_team.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "analyzer/openmp/rewrites.h"
#include "analyzer/patch/nowait.h"

namespace tbda::parallelize {
namespace {

// The loops of a team have one stack frame.
constexpr std::uint64_t max_bytes_of_member = 1024;
constexpr std::size_t max_team_members = 8;

using Members = std::vector<Edit*>;

const format::OpenMpLoop& notes_of(const Edit& edit) {
  return edit.seat->function->loops[edit.seat->loop].openmp;
}

const SourceText& text_around(const Edit& edit) { return *edit.insertions.front().source; }

std::string_view text_between(const SourceText& source, format::TextPosition begin,
                              format::TextPosition end) {
  const std::size_t from = source.offset_of(begin.line, begin.column);
  return source.bytes().substr(from, source.offset_of(end.line, end.column) - from);
}

bool has_only_c_comments(std::string_view text) {
  // A backslash may continue a comment.
  if (text.find('\\') != text.npos) return false;
  for (std::size_t at = 0; (at = text.find_first_not_of(" \t\f\r\n", at)) != text.npos;) {
    const bool is_line = text.substr(at).starts_with("//");
    if (!is_line && !text.substr(at).starts_with("/*")) return false;
    at = text.find(is_line ? "\n" : "*/", at + 2);
    if (at == text.npos) return false;
    at += is_line ? 1 : 2;
  }
  return true;
}

/// A comment with a `$` may be a directive.
bool has_only_fortran_comments(const SourceText& source, std::uint32_t first, std::uint32_t end,
                               bool is_fixed_form) {
  for (std::uint32_t number = first; number < end; ++number) {
    const std::string_view line = source.line(number);
    const std::size_t start = line.find_first_not_of(" \t");
    const bool is_comment = start == line.npos || line[start] == '!' ||
                            (is_fixed_form && line.find_first_of("cC*") == 0);
    if (!is_comment || line.find('$') != line.npos) return false;
  }
  return true;
}

bool follows_directly(const Edit& next, const Edit& before) {
  const format::TextPosition end = notes_of(before).text.end;
  const format::TextPosition begin = notes_of(next).text.begin;
  const SourceText& source = text_around(next);
  if (next.seat->function != before.seat->function || &source != &text_around(before) ||
      begin.stored() < end.stored())
    return false;
  return next.directive.is_fortran
             ? has_only_fortran_comments(source, end.line, begin.line,
                                         next.seat->function->openmp.is_fixed_form)
             : has_only_c_comments(text_between(source, end, begin));
}

std::string folded_text_of(const Edit& edit) {
  const format::LoopText& loop = notes_of(edit).text;
  std::string text(text_between(text_around(edit), loop.begin, loop.end));
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

/// Fortran makes the counter of an inner `do` private to the whole team, even in code that is
/// folded away. Only the text has such a one, and no clause shares it.
bool may_hide_variable_of(const Edit& one, const Edit& other) {
  const std::string text = folded_text_of(one);
  const std::string others = folded_text_of(other);
  for (std::size_t at = 1; (at = text.find('=', at)) != text.npos; ++at) {
    const std::size_t last = text.find_last_not_of(" \t", at - 1);
    const std::size_t before = text.find_last_not_of("abcdefghijklmnopqrstuvwxyz0123456789_", last);
    const std::string name = text.substr(before + 1, last - before);
    if (!text.substr(at, 2).ends_with("==") && name != notes_of(one).header.name &&
        std::ranges::count(notes_of(one).variables, name, &format::LoopVariable::name) == 0 &&
        openmp::has_word(others, name))
      return true;
  }
  return false;
}

bool can_join(const Edit& next, const Members& team) {
  const auto fits = [&](const Edit* member) {
    // One test of size must serve all, and be safe ahead of the first.
    const bool has_test = !next.size_test.empty() || !member->size_test.empty();
    return (!has_test || next.directive.trip_count == member->directive.trip_count) &&
           !(next.directive.is_fortran &&
             (may_hide_variable_of(next, *member) || may_hide_variable_of(*member, next)));
  };
  return team.size() < max_team_members && follows_directly(next, *team.back()) &&
         std::ranges::all_of(team, fits);
}

/// Each loop's own clause then makes them private.
openmp::Words shared_counters(const Members& team) {
  std::set<std::string> items;
  for (const Edit* member : team)
    items.merge(openmp::copied_scalars(notes_of(*member), member->directive.clauses));
  return openmp::shared_clause(items);
}

/// A reduction writes its variable as each thread ends, while others may read it.
bool may_overlap_in_time(const Edit& one, const Edit& other) {
  const auto is_plain = [](const openmp::Directive& directive) {
    return directive.serves_one_instance &&
           std::ranges::none_of(directive.clauses, [](const std::string& clause) {
             return clause.starts_with("reduction(");
           });
  };
  return is_plain(one.directive) && is_plain(other.directive) &&
         touch_different_variables(*one.seat->function, one.seat->loop, other.seat->loop);
}

void drop_barriers(const Members& team) {
  auto since_barrier = team.begin();
  for (auto next = team.begin() + 1; next != team.end(); ++next) {
    next[-1]->directive.is_nowait = std::all_of(
        since_barrier, next, [&](const Edit* one) { return may_overlap_in_time(*one, **next); });
    if (!next[-1]->directive.is_nowait) since_barrier = next;
  }
}

void share_team(const Members& team) {
  if (team.size() < 2) return;
  Edit& first = *team.front();
  const SourceText& source = text_around(first);
  const format::Function& function = *first.seat->function;
  const Edit* soonest =
      std::ranges::min(team, {}, [](const Edit* member) { return member->seat->least_iterations; });
  const bool is_fortran = first.directive.is_fortran;
  const openmp::Directive start{.is_fortran = is_fortran,
                                .clauses = is_fortran ? shared_counters(team) : openmp::Words(),
                                .tests = soonest->size_test,
                                .starts_team_only = true,
                                .remarks = {fmt::format("{} loops share this team", team.size())}};
  drop_barriers(team);
  for (Edit* member : team) {
    member->directive.tests.clear();
    member->directive.is_in_team = true;
    const std::vector<Insertion> lines =
        insertions_for(member->directive, function, member->seat->loop, source);
    member->insertions.front().insertion = lines.front();
    if (is_fortran && member->directive.is_nowait)
      member->insertions.push_back({&source, lines.back()});
  }
  const auto [opening, closing] =
      around_team(start, function, first.seat->loop, team.back()->seat->loop, source);
  first.insertions.insert(first.insertions.begin(), {&source, opening});
  team.back()->insertions.push_back({&source, closing});
}

}  // namespace

bool can_share_team(const Edit& edit, const format::OpenMpLoop& loop) {
  const openmp::Directive& directive = edit.directive;
  // The others read or write a variable at a time that no barrier sets.
  const auto is_plain = [](const std::string& clause) {
    return !clause.ends_with("])") &&
           (clause.starts_with("private(") || clause.starts_with("reduction(") ||
            clause.starts_with("schedule(") || clause.starts_with("collapse("));
  };
  // A guard may read what a neighbour writes.
  return directive.construct == openmp::Construct::parallel_for &&
         directive.evidence == openmp::Evidence::proved && !directive.needs_copy &&
         directive.rewrite == openmp::Rewrite() && directive.thread_globals.empty() &&
         std::ranges::all_of(directive.clauses, is_plain) &&
         directive.copied_bytes + loop.local_bytes <= max_bytes_of_member && loop.text.end &&
         !loop.text.is_substatement && loop.text.new_header.lines.empty() &&
         !loop.header.is_pointer && !loop.header.name.empty();
}

std::vector<Edit> with_shared_teams(std::vector<Edit> edits) {
  Members seated;
  for (Edit& edit : edits) {
    if (edit.seat) seated.push_back(&edit);
  }
  std::ranges::sort(seated, {}, [](const Edit* edit) {
    return std::pair(edit->seat->function, notes_of(*edit).text.begin.stored());
  });
  Members team;
  for (Edit* edit : seated) {
    if (!team.empty() && !can_join(*edit, team)) share_team(std::exchange(team, {}));
    team.push_back(edit);
  }
  share_team(team);
  return edits;
}

}  // namespace tbda::parallelize
