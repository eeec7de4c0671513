#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "analyzer/parallelize/fortran_statements.h"
#include "analyzer/parallelize/loop_source.h"

namespace tbda::parallelize {
namespace {

constexpr std::size_t directive_width = 70;  // leaves room for ` &` in either form

bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

bool starts_procedure(const Statement& statement) {
  const std::string_view text = statement.text;
  const bool assigns = contains(text, ")=") || text.find('=') < text.find('(');
  return !assigns && !text.starts_with("end") && !text.starts_with("call") &&
         (contains(text, "subroutine") || contains(text, "function") ||
          text.starts_with("program"));
}

class FortranLoop final : public LoopSource {
 public:
  using File = std::shared_ptr<const std::vector<Statement>>;

  FortranLoop(const SourceText& text, File file, std::size_t at, Names changing)
      : text_(text),
        file_(std::move(file)),
        all_(*file_),
        at_(at),
        changing_(std::move(changing)) {}

  void check() const {
    const Statement& loop = all_[at_];
    if (loop.shares_line) throw Declined("it shares its line with another statement");
    if (loop.label != 0) throw Declined("a jump to its label would enter the parallel region");
    for (std::uint32_t line = at_ > 0 ? all_[at_ - 1].last_line : 1;
         line <= all_[loop.end].last_line; ++line) {
      const std::string text = lower_case(text_.line(line));
      if (contains(text, "$omp ") && !contains(text, "$omp end"))
        throw Declined("it has a directive already");
    }
    if (std::ranges::count(all_.first(at_), loop.end, &Statement::end) > 0) {
      throw Declined("it shares its last statement with the loop around it");
    }
    if (const std::span<const Statement> before = procedure(); starts_procedure(before.front())) {
      const std::string_view text = before.front().text;
      const std::string_view prefix =
          text.substr(0, std::min(text.find("subroutine"), text.find("function")));
      if (prefix != text && (contains(prefix, "pure") || contains(prefix, "elemental"))) {
        throw Declined("OpenMP allows no threads in a pure procedure");
      }
    }
  }

  Counter counter() const override {
    const std::vector<std::string_view> parts = split_list(all_[at_].control);
    const std::string_view step = parts.size() > 2 ? parts[2] : "1";
    return {std::string(names_in(parts[0])[0]), (step == "1" ? 1 : 0) - (step == "-1" ? 1 : 0)};
  }

  void check_item(const analysis::Variable& variable) const override {
    const std::string name(variable.name);
    for (const Statement& statement : body()) {
      const std::string& text = statement.text;
      // `associate`, `select type` and `select rank` bind names, and a block may declare any.
      const bool binds = contains(text, "(" + name + "=>") || contains(text, "," + name + "=>");
      if (binds || (text.starts_with("endblock") && name != counter().name)) {
        throw Declined(name + " may be a name of a construct within it");
      }
      if (variable.update && contains(text, name + "%")) {
        throw Declined("OpenMP has no reduction for the structure " + name);
      }
    }
    for (const Statement& statement : procedure()) {
      for (const std::string_view item : split_list(statement.text)) {
        const bool is_assumed = item.ends_with("*)") && contains(item, name + "(");
        const bool has_assumed = item.starts_with("dimension(") && contains(item, "*)") &&
                                 std::ranges::count(names_in(statement.text), name) > 0;
        if (!variable.is_scalar && (is_assumed || has_assumed)) {
          throw Declined("the size of " + name + " is assumed");
        }
      }
    }
  }

  std::string step_of(std::string_view name) const override {
    std::vector<std::string_view> steps;
    const std::string start = fmt::format("{0}={0}", name);
    for (const Statement& statement : body()) {
      if (statement.text.starts_with(start))
        steps.push_back(std::string_view(statement.text).substr(start.size()));
    }
    if (steps.size() != 1 || steps[0].find_first_of("+-") != 0 || !is_fixed(steps[0])) {
      throw Declined(fmt::format("the step of {} is not plain to see", name));
    }
    return std::string(steps[0].substr(steps[0][0] == '+' ? 1 : 0));
  }

  std::string section_of(std::string_view /*name*/) const override { return ""; }

  std::vector<Insertion> atomic_updates(std::string_view name) const override {
    std::vector<Insertion> insertions;
    for (const Statement& statement : body()) {
      const std::string_view text = statement.text;
      if (std::ranges::count(names_in(text), name) == 0) continue;
      // `x(i) = x(i) + term`, where a sum of terms would not be one operation.
      const std::string_view target = text.substr(0, text.find('='));
      const std::string start = fmt::format("{0}={0}", target);
      if (names_in(text)[0] != name || !text.starts_with(start) || statement.shares_line ||
          statement.label != 0 || text.find_first_of("+-", start.size()) != start.size() ||
          text.find_last_of("+-") != start.size()) {
        throw Declined(fmt::format(
            "no clause covers the reduction on {}, and it is not atomic as written", name));
      }
      insertions.push_back(before_line(statement.first_line, lines_of({"atomic"})));
    }
    return insertions;
  }

  std::unique_ptr<LoopSource> only_inner() const override {
    const Statement& inner = all_[at_ + 1];
    const std::string_view control = inner.control;
    if (control.empty() || inner.end + 1 != all_[at_].end || !ends_plainly() ||
        !is_fixed(control.substr(control.find('=')))) {
      return nullptr;
    }
    return std::make_unique<FortranLoop>(text_, file_, at_ + 1, changing_);
  }

  Insertion before_loop(const Words& directive, std::string_view comment) const override {
    Words words = directive;
    std::ranges::replace(words, std::string("for"), std::string("do"));
    std::vector<std::string> lines = lines_of(words);
    lines.insert(lines.begin(), fmt::format("{}! {}", indent(), comment));
    return before_line(all_[at_].first_line, lines);
  }

  std::vector<Insertion> around_body(const Words& first, const Words& last) const override {
    const auto may_jump = [](const Statement& statement) {
      return statement.shares_line || contains(statement.text, "cycle") ||
             contains(statement.text, "goto");
    };
    if (!ends_plainly() || std::ranges::any_of(body(), may_jump)) {
      throw Declined("its body has no end that every iteration passes");
    }
    return {before_line(all_[at_].last_line + 1, lines_of(first)),
            before_line(all_[all_[at_].end].first_line, lines_of(last))};
  }

 private:
  std::span<const Statement> body() const { return all_.subspan(at_ + 1, all_[at_].end - at_); }

  /// From its first statement to the loop's.
  std::span<const Statement> procedure() const {
    std::size_t first = at_;
    while (first > 0 && !starts_procedure(all_[first])) --first;
    return all_.subspan(first, at_ + 1 - first);
  }

  bool ends_plainly() const {
    const std::size_t end = all_[at_].end;
    return (all_[end].text.starts_with("enddo") || all_[end].text == "continue") &&
           std::ranges::count(all_, end, &Statement::end) == 1;
  }

  bool is_fixed(std::string_view expression) const {
    return std::ranges::none_of(names_in(expression),
                                [&](auto name) { return changing_.contains(name); });
  }

  std::string indent() const {
    const std::string own = text_.indent_at(text_.offset_of(all_[at_].first_line));
    return has_fixed_form(text_) || own.size() > directive_width / 2 ? "" : own;
  }

  Insertion before_line(std::uint32_t line, const std::vector<std::string>& lines) const {
    return text_.lines_before(text_.offset_of(line), lines);
  }

  std::vector<std::string> lines_of(const Words& words) const {
    const std::string text = fmt::format("{} ", fmt::join(words, " "));
    std::vector<std::string> lines{indent() + "!$omp"};
    for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
      end = text.find(' ', at);
      if (lines.back().size() + 1 + end - at > directive_width) {
        if (!has_fixed_form(text_)) lines.back() += " &";
        lines.push_back(indent() + "!$omp&");
      }
      lines.back() += ' ' + text.substr(at, end - at);
    }
    return lines;
  }

  const SourceText& text_;
  File file_;
  std::span<const Statement> all_;
  std::size_t at_;
  Names changing_;
};

}  // namespace

std::unique_ptr<LoopSource> read_fortran_loop(const SourceText& text,
                                              const graph::Position& position, Names changing) {
  const auto file = std::make_shared<const std::vector<Statement>>(read_statements(text));
  const auto found = std::ranges::find_if(*file, [&](const Statement& statement) {
    return statement.first_line <= position.line && position.line <= statement.last_line &&
           !statement.control.empty() && statement.end != 0;
  });
  if (found == file->end()) throw Declined("it is not a counted `do` loop");
  auto loop = std::make_unique<FortranLoop>(text, file, found - file->begin(), std::move(changing));
  loop->check();
  return loop;
}

}  // namespace tbda::parallelize
