#include "gcc-plugin/frontend/text/fortran_copy.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>
#include <span>

namespace tbda::plugin::text {
namespace {

constexpr std::size_t free_width = 132;
constexpr std::size_t label_width = 5;
constexpr std::size_t max_name_length = 63;

/// How many levels of loops lie within the one that the statements are.
int levels_within(std::span<const Statement> loop) {
  std::vector<std::size_t> ends;
  std::size_t deepest = 1;
  for (const Statement& statement : loop) {
    if (statement.end == 0) continue;
    // An earlier loop is around this one if it does not end before it.
    std::erase_if(ends, [&](std::size_t end) { return end < statement.end; });
    ends.push_back(statement.end);
    deepest = std::max(deepest, ends.size());
  }
  return static_cast<int>(deepest) - 1;
}

/// Each label of the file has its own substitute for each number of `levels` within the copied
/// loop, so that the copies of two loops cannot clash, even if one is around the other.
std::map<int, int> substitutes_for_labels(const std::vector<Statement>& statements, int levels) {
  std::map<int, int> substitutes;
  for (const Statement& statement : statements) {
    if (statement.label != 0) substitutes[statement.label] = 0;
  }
  std::set<int> taken;
  for (int level = 0; level <= levels; ++level) {
    int next = 0;
    for (auto& [label, substitute] : substitutes) {
      // Just above the original, if there is room.
      next = std::max(next, label < 90000 ? label : 0) + 1;
      while (substitutes.contains(next) || !taken.insert(next).second) ++next;
      substitute = next;
    }
  }
  return substitutes;
}

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == text.npos;
}

/// Other than as the end of a `do`, or as the target of a plain `goto`.
bool may_name_label(const Statement& statement) {
  const std::string_view action = action_of(statement);
  const auto starts = [&](const char* word) { return action.starts_with(word); };
  if (is_assignment(action)) return false;
  if (starts("goto")) return !is_number(action.substr(4));
  return (!action.empty() && std::isdigit(static_cast<unsigned char>(action[0])) != 0) ||
         (starts("call") && (contains(action, ",*") || contains(action, "(*"))) ||
         std::ranges::any_of(
             std::array{"assign", "read", "write", "print", "format", "open", "close", "inquire",
                        "rewind", "backspace", "endfile", "flush", "wait"},
             starts);
}

class Renamer {
 public:
  Renamer(const SourceFile& file, const std::vector<Statement>& statements, std::size_t fixed_width,
          int levels)
      : file_(file),
        fixed_width_(fixed_width),
        labels_(substitutes_for_labels(statements, levels)),
        suffix_("_serial" + (levels > 0 ? std::to_string(levels + 1) : "")) {}

  std::optional<std::vector<format::Renaming>> rename(std::span<const Statement> loop) && {
    std::set<std::string_view> names;
    for (const Statement& statement : loop) names.insert(statement.construct);
    names.erase("");
    const bool has_labels = std::ranges::any_of(loop, &Statement::label);
    for (const Statement& statement : loop) {
      const bool has_any = has_labels || !names.empty();
      if (has_keyword(statement.text, "include") || (has_any && statement.shares_line) ||
          (has_labels && may_name_label(statement)))
        return std::nullopt;
      rename_labels(statement);
      for (const std::string_view name : names) rename_construct(statement, name);
    }
    std::ranges::sort(renamings_, {}, [](const format::Renaming& one) {
      return std::pair(one.begin.line, one.begin.column);
    });
    return is_complete_ ? std::optional(std::move(renamings_)) : std::nullopt;
  }

 private:
  /// In lower case, without a comment or a sequence number.
  std::string code_of(std::uint32_t line) const {
    const std::string_view text =
        file_.line(line).substr(0, fixed_width_ > 0 ? fixed_width_ : std::string_view::npos);
    return lower_case(text.substr(
        0, text.rfind('!') != text.npos && text.find_first_of("'\"") == text.npos ? text.find('!')
                                                                                  : text.npos));
  }

  /// `at` is where `old` was found in the line.
  void replace(std::uint32_t line, std::size_t at, std::string_view old, const std::string& text) {
    const bool fits =
        text.size() <= old.size() || file_.line(line).size() + text.size() - old.size() <=
                                         (fixed_width_ > 0 ? fixed_width_ : free_width);
    const bool is_found = at != std::string::npos && !contains(code_of(line), "!");
    is_complete_ &= is_found && fits;
    if (is_found)
      renamings_.push_back({{line, static_cast<std::uint32_t>(at + 1)},
                            static_cast<std::uint32_t>(old.size()),
                            text});
  }

  /// A shorter one is padded, so that nothing beyond the last column of fixed form moves in.
  std::string substitute(int label, std::size_t width) {
    const auto found = labels_.find(label);
    std::string text = std::to_string(found != labels_.end() ? found->second : 0);
    is_complete_ &= found != labels_.end() && text.size() <= label_width;
    return text.insert(0, width - std::min(width, text.size()), ' ');
  }

  void rename_labels(const Statement& statement) {
    const std::string first = code_of(statement.first_line);
    if (statement.label != 0) {
      const std::string old = std::to_string(statement.label);
      const bool has_field = fixed_width_ > 0 && !contains(first.substr(0, label_width + 1), "\t");
      const std::string_view field =
          has_field ? std::string_view(first).substr(0, label_width) : old;
      replace(statement.first_line, has_field ? 0 : first.find(old), field,
              substitute(statement.label, field.size()));
    }
    if (statement.end_label != 0) {
      const std::string old = std::to_string(statement.end_label);
      const std::size_t keyword =
          first.find("do", statement.construct.empty() ? 0 : first.find(':'));
      replace(statement.first_line, first.find(old, keyword), old,
              substitute(statement.end_label, old.size()));
    }
    if (const std::string_view action = action_of(statement);
        action.starts_with("goto") && is_number(action.substr(4))) {
      const std::string old(action.substr(4));
      replace(statement.last_line, code_of(statement.last_line).rfind(old), old,
              substitute(std::atoi(old.c_str()), old.size()));
    }
  }

  void rename_construct(const Statement& statement, std::string_view name) {
    const std::string text = std::string(name) + suffix_;
    is_complete_ &= text.size() <= max_name_length && !contains(lower_case(file_.bytes()), text);
    if (statement.construct == name) {
      return replace(statement.first_line, code_of(statement.first_line).find(name), name, text);
    }
    const std::string_view action = action_of(statement);
    if (!action.ends_with(name) || is_assignment(action)) return;
    const std::string_view keyword = action.substr(0, action.size() - name.size());
    static const std::set<std::string_view> keywords{
        "cycle",     "exit",        "else",         "enddo",      "endif",
        "endselect", "endblock",    "endassociate", "endwhere",   "elsewhere",
        "endforall", "casedefault", "classdefault", "rankdefault"};
    if (keywords.contains(keyword) || keyword.ends_with(")then") || keyword.ends_with(')')) {
      replace(statement.last_line, code_of(statement.last_line).rfind(name), name, text);
    }
  }

  const SourceFile& file_;
  std::size_t fixed_width_;
  std::map<int, int> labels_;
  std::string suffix_;
  std::vector<format::Renaming> renamings_;
  bool is_complete_ = true;
};

}  // namespace

std::optional<std::vector<format::Renaming>> find_renamings(
    const SourceFile& file, const std::vector<Statement>& statements, std::size_t loop,
    std::size_t fixed_width) {
  const auto whole = std::span(statements).subspan(loop, statements[loop].end + 1 - loop);
  return Renamer(file, statements, fixed_width, levels_within(whole)).rename(whole);
}

}  // namespace tbda::plugin::text
