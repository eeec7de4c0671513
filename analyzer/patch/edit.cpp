#include "analyzer/patch/edit.h"

#include <fmt/format.h>

#include <cctype>
#include <utility>

namespace tbda::parallelize {
namespace {

using openmp::Directive;
using openmp::Words;
using Lines = std::vector<std::string>;

constexpr std::size_t c_width = 100;
constexpr std::size_t fortran_width = 70;  // leaves room for ` &` in either form
constexpr std::size_t longest_word =
    64;  // for a continued line of fixed form: an operator and a name

/// Breaks the text at blanks, and a word that is too long for any line at its brackets, or else at
/// its operators. Each line but the last ends in `suffix`.
Lines wrapped(std::string_view text, const std::string& first_prefix, const std::string& prefix,
              std::string_view suffix, std::size_t width) {
  Lines lines{first_prefix};
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = std::min(text.find(' ', at + 1), text.size());
    if (prefix.size() + end - at > width) end = std::min(end, text.find_first_of("()%,", at + 1));
    if (end - at > longest_word) end = std::min(end, text.find_first_of("*:+-", at + 1));
    if (at > 0 && lines.back().size() + end - at > width) {
      lines.back() += suffix;
      lines.push_back(prefix);
      at += text[at] == ' ' ? 1 : 0;
    }
    lines.back() += text.substr(at, end - at);
  }
  return lines;
}

void append(Lines& lines, const Lines& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}

std::size_t offset_of(const SourceText& source, format::TextPosition position) {
  return source.offset_of(position.line, position.column);
}

/// That of the line, if it leaves room for an added one.
std::string fortran_indent(const SourceText& source, std::size_t offset, bool is_fixed_form) {
  const std::string own = source.indent_at(offset);
  return is_fixed_form || own.size() > fortran_width / 2 ? "" : own;
}

/// How a language spells the parts of an edit.
class Layout {
 public:
  Layout(const Directive& directive, const format::LoopText& loop, const SourceText& source)
      : directive_(directive), loop_(loop), source_(source) {}
  virtual ~Layout() = default;

  /// From the outside in: the inspection, the tests, the rewrite's blocks and the directive.
  Lines opening(bool has_directive = true) const {
    const openmp::Rewrite& rewrite = directive_.rewrite;
    Lines lines = start_of(rewrite.first_part);
    append(lines, start_of(rewrite.inspection));
    if (directive_.needs_copy) append(lines, start_of_test());
    append(lines, start_of(rewrite.outer));
    append(lines, start_of(rewrite.inner));
    if (rewrite.thread.is_empty()) {
      if (has_directive) append(lines, commented(directive_));
      append(lines, statements(loop_.new_header.lines));
      return lines;
    }
    Directive team = directive_;
    team.clauses = rewrite.team_clauses;
    team.starts_team_only = true;
    append(lines, commented(team));
    append(lines, start_of_team(rewrite.thread));
    append(lines, directive_at(loop_.begin, work_sharing_of(directive_)));
    return lines;
  }

  Lines closing() const {
    const openmp::Rewrite& rewrite = directive_.rewrite;
    Lines lines = rewrite.thread.is_empty() ? statements(loop_.new_header.closing)
                                            : end_of_team(rewrite.thread);
    if (directive_.is_nowait && directive_.is_fortran)
      append(lines, directive_at(loop_.begin, "end do nowait"));
    append(lines, end_of(rewrite.inner));
    append(lines, end_of(rewrite.outer));
    if (directive_.needs_copy) append(lines, end_of_test());
    append(lines, end_of(rewrite.inspection));
    append(lines, end_of(rewrite.first_part));
    return lines;
  }

  /// For a directive that only starts a team.
  Insertion opening_of_team() const {
    Lines lines = commented(directive_);
    if (!directive_.is_fortran) append(lines, statement("{"));
    return source_.lines_before(offset(loop_.begin), lines);
  }

  Insertion closing_of_team() const {
    return behind_loop(statements({directive_.is_fortran ? "omp end parallel" : "}"}));
  }

  Insertion insertion_of(const openmp::Rewrite::Preface& preface) const {
    return source_.lines_before(offset(preface.position), statement(preface.statement));
  }

  /// A new name must not join the word before it, as it would in `else*sum += x`.
  Insertion insertion_of(const format::Renaming& renaming) const {
    const std::size_t at = offset(renaming.begin);
    const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
    const bool would_join = !directive_.is_fortran && at > 0 &&
                            is_letter(source_.bytes()[at - 1]) && is_letter(renaming.text[0]);
    return {at, (would_join ? " " : "") + renaming.text, false, 0, renaming.length};
  }

  virtual Insertion behind_loop(const Lines& lines) const = 0;
  /// Keeps the compiler from text that a new header stands for.
  virtual std::vector<Insertion> hiding(format::Stretch old) const = 0;
  virtual std::vector<Insertion> at_start_of_body(const Words& statements) const = 0;
  virtual Lines directive_at(format::TextPosition position, const std::string& text) const = 0;
  virtual std::vector<Insertion> around_body(const format::LoopText& loop, const std::string& first,
                                             const std::string& last) const = 0;

  std::size_t offset(format::TextPosition position) const { return offset_of(source_, position); }
  std::string indent_at(format::TextPosition position) const {
    return source_.indent_at(offset(position));
  }

  /// With labels and names of its own.
  std::string copy_of_loop() const {
    std::string copy;
    std::size_t done = offset(loop_.begin);
    for (const format::Renaming& renaming : loop_.renamings) {
      copy.append(source_.bytes().substr(done, offset(renaming.begin) - done))
          .append(renaming.text);
      done = std::min(offset(renaming.begin) + renaming.length, source_.bytes().size());
    }
    copy.append(source_.bytes().substr(done, offset(loop_.end) - done));
    return copy.erase(copy.find_last_not_of("\r\n") + 1);
  }

  const Directive& directive() const { return directive_; }
  const format::LoopText& loop() const { return loop_; }
  const SourceText& source() const { return source_; }

 protected:
  using Block = openmp::Rewrite::Block;

  virtual Lines commented(const Directive& shown) const = 0;
  virtual Lines statement(const std::string& text) const = 0;
  virtual Lines start_of_test() const = 0;
  virtual Lines end_of_test() const = 0;  // with the copy
  virtual Lines start_of_team(const Block& block) const { return start_of(block); }
  virtual Lines end_of_team(const Block& block) const { return end_of(block); }

  Lines statements(const Words& texts) const {
    Lines lines;
    for (const std::string& text : texts) {
      constexpr std::string_view mark = "omp ";
      append(lines, text.starts_with(mark) ? directive_at(loop_.begin, text.substr(mark.size()))
                                           : statement(text));
    }
    return lines;
  }

  Lines start_of(const Block& block) const {
    if (block.is_empty()) return {};
    Lines lines = statement(directive_.is_fortran ? "block" : "{");
    append(lines, statements(block.declarations));
    append(lines, statements(block.before));
    return lines;
  }

  Lines end_of(const Block& block) const {
    if (block.is_empty()) return {};
    Lines lines = statements(block.after);
    append(lines, statement(directive_.is_fortran ? "end block" : "}"));
    return lines;
  }

 private:
  const Directive& directive_;
  const format::LoopText& loop_;
  const SourceText& source_;
};

class CLayout final : public Layout {
 public:
  using Layout::Layout;

  Lines statement(const std::string& text) const override {
    return {indent_at(loop().begin) + text};
  }

  Lines start_of_test() const override {
    const std::string indent = indent_at(loop().begin);
    Lines lines = loop().is_substatement ? statement("{") : Lines();
    append(lines, one_test_a_line(indent + "if (", indent + "    ", "", ") {"));
    return lines;
  }

  Lines end_of_test() const override {
    Lines lines = statements({"} else {"});
    append(lines, statement(copy_of_loop()));
    append(lines, statements(Words(loop().is_substatement ? 2 : 1, "}")));
    return lines;
  }

  Lines commented(const Directive& shown) const override {
    const std::string indent = indent_at(loop().begin);
    if (shown.construct == openmp::Construct::speculative) return {indent + line_of(shown)};
    Lines lines;
    const std::string comment = "/* tbda: " + comment_on(shown) + " */";
    if (indent.size() + line_of(shown).size() + 1 + comment.size() <= c_width) {
      lines.push_back(indent + line_of(shown) + " " + comment);
      return lines;
    }
    append(lines, wrapped(comment, indent, indent + "   ", "", c_width));
    if (shown.needs_copy || shown.tests.empty() ||
        indent.size() + line_of(shown).size() <= c_width) {
      lines.push_back(indent + line_of(shown));
      return lines;
    }
    Directive untested = shown;
    untested.tests.clear();
    lines.push_back(indent + line_of(untested) + " \\");
    append(lines, one_test_a_line(indent + "    if(", indent + "       ", " \\", ")"));
    return lines;
  }

  Insertion behind_loop(const Lines& lines) const override {
    Insertion insertion = source().lines_after(offset(loop().end), lines);
    insertion.extent = offset(loop().end) - offset(loop().begin);
    return insertion;
  }

  std::vector<Insertion> hiding(format::Stretch old) const override {
    return {source().lines_before(offset(old.begin),
                                  {"#if 0 /* tbda has put this into the new header */"}),
            source().lines_after(offset(old.end), {"#endif /* tbda */"})};
  }

  std::vector<Insertion> at_start_of_body(const Words& texts) const override {
    Lines lines;
    for (const std::string& text : texts) append(lines, statement("  " + text));
    if (loop().has_braces) {  // in C89 no declaration may follow a statement
      append(lines, statement("  {"));
      return {source().lines_after(offset(loop().body_begin), lines),
              source().lines_before(offset(loop().body_end), statement("  }"))};
    }
    lines.insert(lines.begin(), statement("{").front());
    return {source().lines_before(offset(loop().body_begin), lines),
            source().lines_after(offset(loop().body_end), statement("}"))};
  }

  Lines directive_at(format::TextPosition position, const std::string& text) const override {
    return {indent_at(position) + "#pragma omp " + text};
  }

  std::vector<Insertion> around_body(const format::LoopText& body, const std::string& first,
                                     const std::string& last) const override {
    const std::size_t begin = offset(body.body_begin);
    const std::size_t end = offset(body.body_end);
    const std::string outer = indent_at(body.begin);
    const std::string inner = outer + "  #pragma omp ";
    if (body.has_braces)  // its destructors must run before the last
      return {source().lines_after(begin, {inner + first, outer + "  {"}),
              source().lines_before(end, {outer + "  }", inner + last})};
    return {source().lines_before(begin, {outer + "{", inner + first}),
            source().lines_after(end, {inner + last, outer + "}"})};
  }

 private:
  Lines one_test_a_line(const std::string& opening, const std::string& indent,
                        const std::string& suffix, const std::string& closing) const {
    if (directive().tests.size() == 1 ||
        opening.size() + test_of(directive()).size() + closing.size() <= c_width)
      return {opening + test_of(directive()) + closing};
    Lines lines;
    for (const std::string& test : directive().tests) {
      if (!lines.empty()) lines.back() += " &&" + suffix;
      lines.push_back((lines.empty() ? opening : indent) + test);
    }
    lines.back() += closing;
    return lines;
  }
};

class FortranLayout final : public Layout {
 public:
  FortranLayout(const Directive& directive, const format::LoopText& loop, const SourceText& source,
                bool is_fixed)
      : Layout(directive, loop, source), is_fixed_(is_fixed) {}

  Lines statement(const std::string& text) const override {
    const std::string indent = statement_indent();
    return wrapped(text, indent, is_fixed_ ? "     & " : indent + "    ", is_fixed_ ? "" : " &",
                   fortran_width);
  }

  Lines start_of_test() const override {
    return statement("if (" + test_of(directive()) + ") then");
  }

  Lines end_of_test() const override {
    return {statement_indent() + "else", copy_of_loop(), statement_indent() + "end if"};
  }

  Lines start_of_team(const Block& block) const override { return statements(block.before); }

  Lines end_of_team(const Block& block) const override {
    Lines lines = statements(block.after);
    append(lines, directive_at(loop().begin, "end parallel"));
    return lines;
  }

  Lines commented(const Directive& shown) const override {
    const std::string remark = comment_indent(loop().begin) + "! ";
    Lines lines = wrapped("tbda: " + comment_on(shown), remark, remark, "", fortran_width);
    append(lines, directive_at(loop().begin, text_of(shown)));
    return lines;
  }

  Insertion behind_loop(const Lines& lines) const override {
    Insertion insertion = source().lines_before(offset(loop().end), lines);
    insertion.closes = true;
    return insertion;
  }

  std::vector<Insertion> at_start_of_body(const Words& texts) const override {
    Insertion insertion = source().lines_before(offset(loop().body_begin), statements(texts));
    insertion.closes = true;
    return {insertion};
  }

  /// Fortran may have no preprocessor, so these lines become comments.
  std::vector<Insertion> hiding(format::Stretch old) const override {
    std::vector<Insertion> marks;
    for (std::uint32_t line = old.begin.line; line < old.end.line; ++line)
      marks.push_back({source().offset_of(line), "! tbda replaced: "});
    return marks;
  }

  Lines directive_at(format::TextPosition position, const std::string& text) const override {
    return fortran_directive(text, comment_indent(position), is_fixed_);
  }

  std::vector<Insertion> around_body(const format::LoopText& body, const std::string& first,
                                     const std::string& last) const override {
    std::vector<Insertion> insertions{
        source().lines_before(offset(body.body_begin), directive_at(body.begin, first)),
        source().lines_before(offset(body.body_end), directive_at(body.begin, last))};
    insertions.front().closes = true;
    return insertions;
  }

 private:
  std::string comment_indent(format::TextPosition position) const {
    return fortran_indent(source(), offset(position), is_fixed_);
  }

  std::string statement_indent() const {
    return is_fixed_ ? "      " : comment_indent(loop().begin);
  }

  bool is_fixed_;
};

std::vector<Insertion> lay_out(const Layout& layout, const format::Function& function,
                               bool has_directive = true) {
  const Directive& directive = layout.directive();
  const SourceText& source = layout.source();
  std::vector<Insertion> insertions{
      source.lines_before(layout.offset(layout.loop().begin), layout.opening(has_directive))};
  for (const format::Stretch old : layout.loop().new_header.dropped)
    std::ranges::copy(layout.hiding(old), std::back_inserter(insertions));
  if (!directive.waits.empty()) {
    const auto waits = layout.around_body(
        function.loops[directive.waiting_loop].openmp.text,
        fmt::format("ordered {}", fmt::join(directive.waits, " ")), "ordered depend(source)");
    insertions.insert(insertions.end(), waits.begin(), waits.end());
  }
  if (!directive.rewrite.iteration.empty())
    std::ranges::copy(layout.at_start_of_body(directive.rewrite.iteration),
                      std::back_inserter(insertions));
  // These come last, as each must stand right before its statement.
  for (const format::AtomicUpdate& update : directive.atomics) {
    if (update.callee != format::none) continue;
    insertions.push_back(source.lines_before(layout.offset(update.begin),
                                             layout.directive_at(update.begin, "atomic")));
  }
  for (const openmp::Rewrite::Preface& preface : directive.rewrite.prefaces)
    insertions.push_back(layout.insertion_of(preface));
  for (const format::Renaming& renaming : directive.rewrite.renamings)
    insertions.push_back(layout.insertion_of(renaming));
  if (const Lines closing = layout.closing(); !closing.empty())
    insertions.push_back(layout.behind_loop(closing));
  return insertions;
}

}  // namespace

std::vector<Insertion> insertions_for(const Directive& directive, const format::Function& function,
                                      format::Index loop, const SourceText& source) {
  const format::LoopText& text = function.loops[loop].openmp.text;
  return directive.is_fortran
             ? lay_out(FortranLayout(directive, text, source, function.openmp.is_fixed_form),
                       function)
             : lay_out(CLayout(directive, text, source), function);
}

std::string own_text_of(Directive directive, const format::Function& function, format::Index loop) {
  format::LoopText bare = function.loops[loop].openmp.text;
  if (!std::exchange(bare.new_header, {}).lines.empty()) directive.rewrite.first_part = {};
  const SourceText blank("", "");
  std::string text;
  for (const Insertion& insertion : lay_out(CLayout(directive, bare, blank), function))
    text += insertion.text + "\n";
  return text;
}

std::pair<Insertion, Insertion> around_team(const Directive& start,
                                            const format::Function& function, format::Index first,
                                            format::Index last, const SourceText& source) {
  const format::LoopText& opens = function.loops[first].openmp.text;
  const format::LoopText& closes = function.loops[last].openmp.text;
  if (!start.is_fortran)
    return {CLayout(start, opens, source).opening_of_team(),
            CLayout(start, closes, source).closing_of_team()};
  const bool is_fixed = function.openmp.is_fixed_form;
  return {FortranLayout(start, opens, source, is_fixed).opening_of_team(),
          FortranLayout(start, closes, source, is_fixed).closing_of_team()};
}

std::vector<Insertion> ordinary_loops_for(const format::Function& function, format::Index loop,
                                          const SourceText& source) {
  const format::LoopText& text = function.loops[loop].openmp.text;
  if (function.language != format::Language::fortran || text.new_header.lines.empty()) return {};
  const Directive bare{.is_fortran = true, .rewrite = {.inner = {.before = text.new_header.setup}}};
  return lay_out(FortranLayout(bare, text, source, function.openmp.is_fixed_form), function, false);
}

Insertion atomic_in_callee(const format::AtomicUpdate& update, const format::Function& callee,
                           const SourceText& source) {
  const Directive unused;
  const format::LoopText no_loop;
  return source.lines_before(
      offset_of(source, update.begin),
      callee.language == format::Language::fortran
          ? FortranLayout(unused, no_loop, source, callee.openmp.is_fixed_form)
                .directive_at(update.begin, "atomic")
          : CLayout(unused, no_loop, source).directive_at(update.begin, "atomic"));
}

Lines fortran_directive(std::string_view text, const std::string& indent, bool is_fixed_form) {
  return wrapped(text, indent + "!$omp ", indent + "!$omp& ", is_fixed_form ? "" : " &",
                 fortran_width);
}

Insertion insertion_of(const format::AddedLines& added, const SourceText& source) {
  const std::size_t offset = source.offset_of(added.line, added.column);
  Insertion insertion = added.column > 1 ? source.lines_after(offset, added.lines)
                                         : source.lines_before(offset, added.lines);
  insertion.closes = added.closes;
  return insertion;
}

Insertion save_statement(const format::MovedLocal& local, bool is_fixed_form,
                         const SourceText& source) {
  const std::string indent =
      fortran_indent(source, source.offset_of(local.save_at.line - 1), is_fixed_form);
  Insertion insertion =
      source.lines_before(offset_of(source, local.save_at),
                          {indent + "! tbda: without SAVE, -fopenmp moves this onto the stack",
                           indent + (is_fixed_form ? "!$    SAVE " : "!$ save :: ") + local.name});
  insertion.closes = true;
  return insertion;
}

}  // namespace tbda::parallelize
