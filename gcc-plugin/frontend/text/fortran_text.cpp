#include "gcc-plugin/frontend/text/fortran_text.h"

#include <algorithm>
#include <array>

#include "gcc-plugin/compat/openmp.h"
#include "gcc-plugin/frontend/text/conditionals.h"
#include "gcc-plugin/frontend/text/fortran_concurrent.h"
#include "gcc-plugin/frontend/text/fortran_copy.h"
#include "gcc-plugin/frontend/text/mentions.h"

namespace tbda::plugin::text {
namespace {

bool mentions(std::string_view text, std::string_view name) {
  return std::ranges::count(names_in(text), name) > 0;
}

/// Whether it may ask for the bounds of an array to be constants.
bool needs_declared_arrays(const Statement& statement) {
  const std::string_view text = statement.text;
  const bool inquires =
      contains(text, "size") || contains(text, "bound(") || contains(text, "shape(");
  return inquires && (text.starts_with("case(") || contains(text, "::") || contains(text, "kind"));
}

/// A directive or a line of conditional compilation, which a build with OpenMP reads.
bool is_openmp_line(std::string_view line) {
  const std::string_view comment =
      line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
  return comment.starts_with("!$") || line.starts_with("c$") || line.starts_with("*$") ||
         (comment.starts_with('#') && contains(comment, "_openmp"));
}

/// Whether a build with OpenMP reads the line as a statement, or as a part of one.
bool is_conditional_code(std::string_view line, bool is_fixed_form) {
  constexpr std::size_t mark = 5;  // the column that continues a statement
  const std::size_t sentinel = is_fixed_form ? 0 : line.find_first_not_of(" \t");
  if (!is_openmp_line(line) || line[sentinel + 1] != '$' ||
      line.find_first_not_of(" \t", sentinel + 2) == line.npos)
    return false;
  if (!is_fixed_form) return contains(" \t&", line.substr(sentinel + 2, 1));
  const std::string_view label = line.substr(2, mark - 2);
  if (const std::size_t other = label.find_first_not_of(" 0123456789"); other != label.npos)
    return label[other] == '\t';
  return line.size() > mark && (label == "   " || contains(" \t0", line.substr(mark, 1)));
}

/// Whether it is a directive, or conditional code that uses OpenMP's library.
bool needs_openmp(std::string_view line, bool is_fixed_form) {
  if (!is_openmp_line(line)) return false;
  const std::string_view rest = line.substr(line.find_first_not_of(" \t") + 1);
  if (rest.starts_with("$omp ") || rest.starts_with("$omp\t")) return true;
  if (!is_conditional_code(line, is_fixed_form)) return false;
  std::string code(rest.substr(1, rest.find('!') - 1));
  std::erase_if(code, [](char c) { return c == ' ' || c == '\t'; });
  return std::ranges::any_of(names_in(code), [&](std::string_view name) {
    const bool is_called = code[name.data() - code.data() + name.size()] == '(';
    return name == "useomp_lib" || name == "useomp_lib_kinds" ||
           (name == "omp_lib" && (code.starts_with("use") || code.starts_with("include"))) ||
           (is_called && (name.starts_with("omp_") || name.starts_with("callomp_")));
  });
}

/// As that of an earlier patch does.
bool may_save_under_openmp(std::string_view line) {
  return is_openmp_line(line) && contains(line, "save");
}

bool governs_next_statement(std::string_view line) {
  return contains(line, "gcc$") || contains(line, "$acc") ||
         (is_openmp_line(line) && contains(line, "$omp") && !contains(line, "$omp end"));
}

/// Whether `term` is one operand of the operator before it, as `atomic` demands.
bool is_one_operand(std::string_view term, char operation) {
  const std::string_view as_loose = operation == '*' ? "+-*/" : "+-";
  for (int depth = 0; const char c : term) {
    depth += nesting_of(c);
    if (depth == 0 && contains(as_loose, std::string_view(&c, 1))) return false;
  }
  return true;
}

constexpr std::array declaring_keywords{
    "integer", "real",  "doubleprecision", "complex", "doublecomplex", "logical", "character",
    "type",    "class", "dimension",       "common",  "allocatable",   "pointer", "target",
    "entry"};

/// Whether the statement gives the name bounds, or defines it as a statement function.
bool declares_with_arguments(const Statement& statement, std::string_view name) {
  const std::string text = without_groups(action_of(statement));
  const std::string call = std::string(name) + "(";
  if (is_assignment(text)) return text.starts_with(call);
  for (const std::string_view keyword : declaring_keywords) {
    if (!text.starts_with(keyword)) continue;
    const std::size_t first = text.find_first_not_of("*0123456789()", keyword.size());
    if (first != text.npos && text.compare(first, call.size(), call) == 0) return true;
    if (contains(text, "," + call) || contains(text, ":" + call) ||
        (keyword == "common" && contains(text, "/" + call)))
      return true;
  }
  return false;
}

/// Whether the name, which has run into the keyword before it, is that of a unit or a type.
bool names_unit(std::string_view joined, std::string_view name) {
  return std::ranges::any_of(
      std::array{"module", "use", "program", "blockdata", "entry", "type", "external", "interface"},
      [&](std::string keyword) { return joined == keyword.append(name); });
}

/// As `kind` is in `real(kind=8)` and in `int(x, kind=8)`. `name` is a part of the text.
bool is_keyword_of_argument(std::string_view text, std::string_view name) {
  const std::size_t start = name.data() - text.data();
  const std::string_view rest = text.substr(start + name.size());
  if (!rest.starts_with('=') || rest.starts_with("==") || rest.starts_with("=>")) return false;
  int depth = 0;
  for (std::size_t at = start; at-- > 0;) {
    if ((depth += nesting_of(text[at])) <= 0) continue;
    // No name stands before the parenthesis of an implied `do`.
    const std::string_view before = text.substr(0, at);
    const std::vector<std::string_view> names = names_in(before);
    return !names.empty() && before.ends_with(names.back()) && before != "parameter";
  }
  return false;
}

/// Those of a `do`, or of the implied ones in a list of input or output.
std::vector<std::string_view> counters_of(const Statement& statement) {
  if (!statement.control.empty()) return {names_in(statement.control).at(0)};
  const std::string_view action = action_of(statement);
  if (!has_keyword(action, {"read", "write", "print", "inquire"})) return {};
  std::vector<std::string_view> counters = names_in(action);
  std::erase_if(counters, [&](std::string_view name) {
    const std::string_view rest = action.substr(name.data() + name.size() - action.data());
    return !rest.starts_with('=') || rest.starts_with("==");
  });
  return counters;
}

/// A name that stands as a statement, with or without arguments, and opens with no keyword.
bool is_macro_call(const Statement& statement) {
  const std::string action = without_groups(action_of(statement));
  const auto opens = [&](const char* keyword) { return action.starts_with(keyword); };
  return names_in(action).size() == 1 && !contains(action, "=") &&
         std::ranges::none_of(
             std::array{"allocate", "associate", "backspace", "block",   "call",       "case",
                        "class",    "close",     "continue",  "cycle",   "deallocate", "do",
                        "else",     "end",       "errorstop", "exit",    "flush",      "forall",
                        "format",   "goto",      "inquire",   "nullify", "open",       "print",
                        "rank",     "read",      "return",    "rewind",  "select",     "stop",
                        "then",     "type",      "wait",      "where",   "write"},
             opens);
}

/// The `f` of each `f(...)` that one bound of the loop has twice.
std::vector<std::string> repeated_in_bounds(const Statement& header) {
  std::string_view list = header.control;
  if (header.is_concurrent) {
    list = std::string_view(header.text).substr(header.text.find('(') + 1);
    list.remove_suffix(1);
  }
  std::vector<std::string> repeated;
  for (const std::string_view item : split_list(list)) {
    for (const std::string_view bound : split_list(item, ':')) {
      std::set<std::string_view> calls;
      for (const std::string_view name : names_in(bound)) {
        const std::string_view rest = bound.substr(name.data() - bound.data());
        const bool is_member = name.data() > bound.data() && name.data()[-1] == '%';
        if (is_member || !rest.substr(name.size()).starts_with('(')) continue;
        if (!calls.insert(rest.substr(0, rest.size() - after_group(rest).size())).second)
          repeated.emplace_back(name);
      }
    }
  }
  return repeated;
}

bool opens_block(const Statement& statement) { return statement.text == "block"; }

/// Whether the last statement of a loop does nothing else.
bool only_ends_loop(const Statement& statement) {
  return has_keyword(statement.text, "enddo") || statement.text == "continue";
}

/// Whether it ends a construct among the declarations, those of -fdec included.
bool ends_declaration(const Statement& statement) {
  return has_keyword(statement.text, {"endtype", "endenum", "endstructure", "endunion", "endmap"});
}

/// Whether it is a SAVE statement for this variable, or for all.
bool saves(const Statement& statement, std::string_view name) {
  std::string_view text = statement.text;
  if (!has_keyword(text, "save")) return false;
  text.remove_prefix(text.starts_with("save::") ? 6 : 4);
  return text.empty() || std::ranges::count(split_list(text), name) > 0;
}

/// By a statement or an attribute, which with -fdec may be STATIC.
bool may_save(const Statement& statement, std::string_view name) {
  const std::string text = without_groups(statement.text);
  if (is_assignment(text)) return false;
  const std::size_t colons = text.find("::");
  const std::string attributes = colons != text.npos ? text.substr(0, colons) : "";
  return saves(statement, name) || text == "static" ||
         (text.starts_with("static") && mentions(text.substr(6), name)) ||
         ((mentions(attributes, "save") || mentions(attributes, "static")) &&
          mentions(text.substr(colons), name));
}

bool is_jump(const Statement& statement) {
  return has_keyword(action_of(statement), {"goto", "cycle"});
}

/// What follows the type in a declaration, as "a,b(3)" in "real*8a,b(3)". Nothing for another
/// statement.
std::optional<std::string_view> after_type(std::string_view text) {
  if (const std::size_t colons = text.find("::"); colons != text.npos && !is_assignment(text))
    return text.substr(colons + 2);
  for (const std::string_view type :
       {"real", "integer", "doubleprecision", "doublecomplex", "complex", "logical", "character"}) {
    if (!has_keyword(text, type)) continue;
    return text.substr(std::min(text.find_first_not_of("*0123456789", type.size()), text.size()));
  }
  return std::nullopt;
}

bool is_include(const Statement& statement) {
  return statement.text == "include'" || statement.text == "include\"";
}

bool may_import(const Statement& statement, std::string_view name) {
  const std::string_view text = statement.text;
  if (is_include(statement)) return true;
  return has_keyword(text, "use") && !text.starts_with("use,intrinsic") &&
         (!contains(text, ",only:") || mentions(text, name));
}

bool may_declare(const Statement& statement, std::string_view name) {
  const std::string text = without_groups(statement.text);
  if (is_assignment(text)) return false;
  if (may_import(statement, name)) return true;
  if (text == "parameter()") return mentions(statement.text, name);
  const auto opens = [&](const char* keyword) { return text.starts_with(keyword); };
  if (contains(text, "function") || contains(text, "subroutine") ||
      std::ranges::any_of(std::array{"type", "class", "procedure", "external", "interface", "save",
                                     "enumerator", "dimension", "allocatable", "pointer", "target"},
                          opens))
    return contains(text, name);
  return mentions(after_type(text).value_or(""), name);
}

/// Whether it opens an ASSOCIATE or a SELECT, in which a name may stand for something else.
bool opens_association(const Statement& statement) {
  const std::string text = without_groups(statement.text);
  return text == "associate()" || (has_keyword(text, "select") && text.ends_with("()"));
}

bool closes_critical(const Statement& statement) {
  return has_keyword(statement.text, "endcritical");
}

bool closes_block_or_association(const Statement& statement) {
  return has_keyword(statement.text, {"endblock", "endselect", "endassociate"});
}

/// By a statement or an attribute.
bool declares_external(const Statement& statement, std::string_view name) {
  const std::string text = without_groups(statement.text);
  if (const std::size_t colons = text.find("::"); colons != text.npos)
    return mentions(text.substr(0, colons), "external") && mentions(text.substr(colons), name);
  constexpr std::string_view keyword = "external";
  return has_keyword(text, keyword) && mentions(text.substr(keyword.size()), name);
}

/// The `f` of `f(x, y) = ...`, or nothing if the statement has another form.
std::string_view function_defined_by(const Statement& statement) {
  const std::string_view text = statement.text;
  const std::size_t open = text.find_first_of("(=%");
  const std::size_t close = text.find_first_of("()+-*/:%", open + 1);
  const bool has_form = is_assignment(text) && text[open] == '(' && close != text.npos &&
                        text.substr(close).starts_with(")=");
  return has_form ? text.substr(0, open) : "";
}

}  // namespace

std::size_t FortranText::statement_at(std::uint32_t line) const {
  const auto found = std::ranges::lower_bound(statements_, line, {}, &Statement::last_line);
  return found != statements_.end() && found->first_line <= line ? found - statements_.begin()
                                                                 : statements_.size();
}

FortranText::Statements FortranText::body_of(std::size_t loop) const {
  return Statements(statements_).subspan(loop + 1, statements_[loop].end - loop);
}

/// What stands before `subroutine` or `function`.
std::string FortranText::prefix_of(std::uint32_t procedure) const {
  const std::size_t at = statement_at(procedure);
  const std::string text = at < statements_.size() ? without_groups(statements_[at].text) : "";
  const std::size_t keyword = std::min(text.find("subroutine"), text.find("function"));
  return keyword != text.npos ? text.substr(0, keyword) : "";
}

bool FortranText::is_recursive(std::uint32_t procedure) const {
  const std::string prefix = prefix_of(procedure);
  return contains(prefix, "recursive") && !contains(prefix, "non_recursive");
}

bool FortranText::is_pure(std::uint32_t procedure) const {
  const std::size_t at = statement_at(procedure);
  if (at == statements_.size()) return false;
  // The interface of a separate module procedure is elsewhere.
  if (statements_[at].text.starts_with("moduleprocedure")) return true;
  std::string prefix = prefix_of(procedure);
  if (contains(prefix, "impure") || prefix.starts_with("program")) return false;
  // What remains is `pure`, `elemental`, or a macro that may stand for one.
  for (const std::string_view word :
       {"non_recursive", "recursive", "module", "integer", "real", "double", "precision", "complex",
        "logical", "character", "type", "class"}) {
    if (const std::size_t found = prefix.find(word); found != prefix.npos)
      prefix.erase(found, word.size());
  }
  return prefix.find_first_not_of("()*0123456789") != prefix.npos;
}

bool FortranText::has_comment(std::uint32_t first, std::uint32_t last,
                              bool (*test)(std::string_view)) const {
  for (std::uint32_t line = first; line <= last; ++line) {
    if (test(lower_case(file_.line(line)))) return true;
  }
  return false;
}

bool FortranText::follows_directive(std::size_t statement) const {
  const std::uint32_t first = statement > 0 ? statements_[statement - 1].last_line + 1 : 1;
  return has_comment(first, statements_[statement].first_line - 1, governs_next_statement);
}

bool FortranText::has_jump_out(std::size_t loop) const {
  std::vector<std::string_view> inner_names;
  std::size_t inner_end = 0;
  for (std::size_t at = loop + 1; at <= statements_[loop].end; ++at) {
    inner_names.push_back(statements_[at].construct);
    inner_end = std::max(inner_end, statements_[at].end);
    const std::string_view action = action_of(statements_[at]);
    const bool exits = action.starts_with("exit");
    if (contains(action, "=") || !(exits || action.starts_with("cycle"))) continue;
    const std::string_view name = action.substr(exits ? 4 : 5);
    const bool is_own = name.empty() ? at > inner_end : name == statements_[loop].construct;
    if (is_own ? exits : !name.empty() && std::ranges::count(inner_names, name) == 0) return true;
  }
  return false;
}

std::string FortranText::objection_to(std::size_t loop, std::uint32_t procedure) const {
  const Statement& header = statements_[loop];
  if (header.shares_line) return "it shares its line with another statement";
  if (header.label != 0) return "a jump to its label could enter the parallel region";
  if (follows_directive(loop) ||
      has_comment(header.first_line, statements_[header.end].last_line, is_openmp_line)) {
    return "it has a directive already";
  }
  for (std::size_t outer = 0; outer < loop; ++outer) {
    if (statements_[outer].end < header.end) continue;
    if (statements_[outer].end == header.end) {
      return "it shares its last statement with the loop around it";
    }
    if (statements_[outer].is_concurrent) return "it lies within `do concurrent`";
    if (follows_directive(outer)) return "a loop around it has a directive";
  }
  if (is_pure(procedure)) return "OpenMP allows no threads in a pure procedure";
  const bool is_preprocessed =
      contains(file_.bytes(), "#define") || contains(file_.bytes(), "#include");
  if (is_preprocessed && std::ranges::any_of(body_of(loop), is_macro_call))
    return "a macro in it may hide a jump";
  if (std::ranges::any_of(body_of(loop), closes_critical))
    return "gfortran takes no CRITICAL construct within a directive";
  return has_jump_out(loop) ? "a jump can leave it" : "";
}

void FortranText::find_extent(std::size_t loop, const LoopClues& clues,
                              format::LoopText& text) const {
  const Statement& header = statements_[loop];
  const Statement& last = statements_[header.end];
  const TextPosition body{header.last_line + 1, 1};
  const TextPosition end{last.last_line + 1, 1};
  if (last.shares_line || has_preprocessor_line(file_, header.first_line, last.last_line) ||
      !clues.is_extent(body, end)) {
    return;
  }
  if (auto renamings = find_renamings(file_, statements_, loop, fixed_width_)) {
    text.end = end;
    text.renamings = std::move(*renamings);
  }
  if (only_ends_loop(last) && std::ranges::count(statements_, header.end, &Statement::end) == 1 &&
      std::ranges::none_of(body_of(loop), is_jump)) {
    text.body_begin = body;
    text.body_end = {last.first_line, 1};
  }
  const auto is_in_header = [&](std::string_view name) { return mentions(header.control, name); };
  text.is_whole_body = loop > 0 && statements_[loop - 1].end == header.end + 1 &&
                       std::ranges::none_of(counters_of(statements_[loop - 1]), is_in_header) &&
                       !has_preprocessor_line(file_, statements_[loop - 1].first_line,
                                              statements_[header.end + 1].last_line) &&
                       !(labelled_end_breaks_nest && statements_[header.end + 1].label != 0) &&
                       only_ends_loop(statements_[header.end + 1]);
}

LoopReading FortranText::read_loop(const LoopClues& clues, std::uint32_t procedure) const {
  LoopReading reading;
  const std::size_t loop = statement_at(clues.keyword.line);
  const bool is_concurrent =
      loop < statements_.size() && statements_[loop].is_concurrent && !clues.indices.empty();
  if (loop == statements_.size() || (statements_[loop].control.empty() && !is_concurrent) ||
      statements_[loop].end == 0) {
    const bool shares_line = loop < statements_.size() && statements_[loop].shares_line;
    reading.objection =
        shares_line ? "it shares its line with another statement" : "it is not a counted `do` loop";
    return reading;
  }
  reading.objection = objection_to(loop, procedure);
  reading.text.begin = {statements_[loop].first_line, 1};
  find_extent(loop, clues, reading.text);
  reading.mentions =
      fortran_mentions(file_, Statements(statements_).subspan(loop, body_of(loop).size() + 1),
                       fixed_width_, clues.macros);
  reading.repeated_in_bounds = repeated_in_bounds(statements_[loop]);
  reading.needs_declared_arrays = std::ranges::any_of(body_of(loop), needs_declared_arrays);
  for (const std::string_view name : names_in(statements_[loop].control))
    reading.text.header_names.emplace_back(name);
  if (is_concurrent) {
    const auto header = respell_concurrent(statements_[loop], clues.indices);
    reading.text.is_whole_body = false;
    if (header && reading.text.end) {
      reading.text.new_header = *header;
    } else if (reading.objection.empty()) {
      reading.objection = "this `do concurrent` cannot be rewritten as ordinary loops";
    }
  }
  for (const Statement& statement : body_of(loop)) {
    for (const std::string_view name : counters_of(statement))
      reading.inner_counters.emplace_back(name);
  }
  return reading;
}

bool FortranText::may_rename(std::string_view name) const {
  return std::ranges::any_of(statements_, [&](const Statement& statement) {
    return has_keyword(statement.text, "use") && contains(statement.text, "=>") &&
           mentions(statement.text.substr(statement.text.find(',') + 1), name);
  });
}

bool FortranText::has_remapping(std::uint32_t line) const {
  return std::ranges::any_of(statements_, [&](const Statement& statement) {
    if (line < statement.first_line || line > statement.last_line) return false;
    // `p(0:) => a` keeps the shape.
    return (contains(statement.text, ")=>") && !contains(statement.text, ":)=>")) ||
           contains(statement.text, "c_f_pointer");
  });
}

bool FortranText::knows_at_header(std::uint32_t loop, std::string_view name) const {
  const std::size_t at = statement_at(loop);
  if (at == statements_.size() || statements_[at].end == 0) return false;
  // Without blanks, a keyword runs into the name that follows it.
  const auto uses = [&](const Statement& statement) { return mentions(statement.text, name); };
  const auto imports = [&](const Statement& statement) { return may_import(statement, name); };
  return std::ranges::none_of(body_of(at), imports) &&
         (mentions(statements_[at].control, name) || std::ranges::any_of(body_of(at), uses));
}

bool FortranText::may_hide(std::uint32_t after, std::uint32_t loop, std::string_view name) const {
  int closed = 0;  // the constructs around the statement that end ahead of the loop
  bool is_declared = false;
  for (std::size_t at = statement_at(loop); at-- > 0 && statements_[at].first_line > after;) {
    const Statement& statement = statements_[at];
    if (closes_block_or_association(statement)) {
      ++closed;
    } else if (!opens_block(statement) && !opens_association(statement)) {
      is_declared |= closed == 0 && may_declare(statement, name);
    } else if (closed > 0) {
      --closed;
    } else if (opens_block(statement)
                   ? is_declared ||
                         has_preprocessor_line(file_, statement.last_line, loop, "include")
                   : contains(statement.text, "(" + std::string(name) + "=>") ||
                         contains(statement.text, "," + std::string(name) + "=>")) {
      return true;
    }
  }
  return false;
}

bool FortranText::selects_component(std::uint32_t procedure, std::uint32_t loop,
                                    std::string_view name) const {
  const std::size_t at = statement_at(loop);
  if (at == statements_.size()) return false;
  const Statements through_loop =
      Statements(statements_).first(std::max(at, statements_[at].end) + 1);
  return std::ranges::any_of(
      through_loop.subspan(std::min(statement_at(procedure), at)), [&](const Statement& statement) {
        return std::ranges::any_of(names_in(statement.text), [&](std::string_view one) {
          return one == name && one.data() > statement.text.data() && one.data()[-1] == '%';
        });
      });
}

bool FortranText::may_redefine(std::string_view intrinsic) const {
  return std::ranges::any_of(statements_, [&](const Statement& statement) {
    const std::string_view text = statement.text;
    if (statement.construct == intrinsic) return true;
    if (!contains(text, intrinsic)) return false;
    return declares_with_arguments(statement, intrinsic) ||
           std::ranges::any_of(names_in(text), [&](std::string_view name) {
             const std::string_view rest = text.substr(name.data() + name.size() - text.data());
             const bool is_member = name.data() > text.data() && name.data()[-1] == '%';
             const bool is_defined = name.ends_with("function" + std::string(intrinsic)) ||
                                     name.ends_with("subroutine" + std::string(intrinsic)) ||
                                     names_unit(name, intrinsic);
             return is_defined || (name == intrinsic && !is_member && !rest.starts_with('(') &&
                                   !is_keyword_of_argument(text, name));
           });
  });
}

bool FortranText::has_intent_out(std::uint32_t procedure, std::uint32_t loop,
                                 std::string_view name) const {
  for (const Statement* statement : statements_ahead(procedure, loop)) {
    const std::string_view text = statement->text;
    const std::size_t colons = text.find("::");
    const std::string_view attributes = text.substr(0, colons);
    if (colons != text.npos && mentions(without_groups(text.substr(colons)), name) &&
        is_sure(*statement, loop) &&
        (contains(attributes, "intent(inout)") || contains(attributes, "intent(out)")))
      return true;
  }
  return false;
}

bool FortranText::may_have_intent_in(std::uint32_t first, std::uint32_t end,
                                     std::string_view name) const {
  return std::ranges::any_of(statements_, [&](const Statement& statement) {
    const std::string_view text = statement.text;
    if (statement.last_line < first || statement.first_line >= end) return false;
    constexpr std::string_view attribute = "intent(in)";
    const std::size_t at = text.find(attribute);
    return at != text.npos && mentions(without_groups(text.substr(at + attribute.size())), name);
  });
}

std::uint32_t FortranText::stray_sentinel() const {
  std::uint32_t found = 0;
  for (std::uint32_t number = 1; number <= file_.line_count(); ++number) {
    const std::string line = lower_case(file_.line(number));
    if (needs_openmp(line, fixed_width_ > 0)) return 0;
    const bool is_from_patch = number > 1 && contains(file_.line(number - 1), "! tbda: ");
    if (found == 0 && is_conditional_code(line, fixed_width_ > 0) && !is_from_patch) found = number;
  }
  return found;
}

bool FortranText::has_in_namelist(std::string_view name) const {
  return std::ranges::any_of(statements_, [&](const Statement& statement) {
    return statement.text.starts_with("namelist/") && mentions(statement.text, name);
  });
}

bool FortranText::has_cray_pointer(std::string_view name) const {
  return std::ranges::any_of(statements_, [&](const Statement& statement) {
    return has_keyword(statement.text, "pointer(") &&
           contains(statement.text, "(" + std::string(name) + ",");
  });
}

std::vector<FortranText::UsedModule> FortranText::used_modules() const {
  std::vector<UsedModule> modules;
  for (const Statement& statement : statements_) {
    std::string_view text = statement.text;
    if (is_assignment(text)) continue;
    if (constexpr std::string_view opening = "submodule("; text.starts_with(opening)) {
      std::string parent(text.substr(opening.size(), text.find(')') - opening.size()));
      std::ranges::replace(parent, ':', '@');
      modules.push_back({parent + ".smod", true});
    }
    if (!text.starts_with("use")) continue;
    text.remove_prefix(contains(text, "::") ? text.find("::") + 2 : 3);
    modules.push_back(
        {std::string(text.substr(0, text.find(','))) + ".mod", !contains(text, ",only:")});
  }
  return modules;
}

std::vector<std::string> FortranText::macro_definitions() const {
  std::vector<std::string> definitions;
  for (std::uint32_t number = 1; number <= file_.line_count(); ++number) {
    const std::string_view line = file_.line(number);
    const std::vector<std::string_view> words = tokenize(preprocessor_command(line).value_or(""));
    if (words.size() > 1 && words[0] == "define")
      definitions.emplace_back(line.substr(words[1].data() - line.data()));
  }
  return definitions;
}

bool FortranText::is_sure(const Statement& statement, std::uint32_t compiled) const {
  return is_compiled_with(file_, compiled, statement.first_line) &&
         !has_preprocessor_line(file_, statement.first_line, statement.last_line);
}

std::uint32_t FortranText::line_behind(std::size_t at, std::uint32_t compiled) const {
  const Statement& statement = statements_[at];
  const std::uint32_t next =
      at + 1 < statements_.size() ? statements_[at + 1].first_line : file_.line_count() + 1;
  // Another file, or a line that only OpenMP reads, may go on with it.
  if (statement.shares_line || statement.text.ends_with(',') ||
      has_preprocessor_line(file_, statement.first_line, statement.last_line, "include"))
    return 0;
  for (std::uint32_t line = statement.last_line + 1; fixed_width_ > 0 && line < next; ++line) {
    const std::string text = lower_case(file_.line(line));
    if (!is_conditional_code(text, true)) continue;
    if (text.compare(2, 3, "   ") == 0 && !contains(" \t0", text.substr(5, 1))) return 0;
    break;
  }
  for (std::uint32_t line = statement.last_line + 1; line <= next; ++line) {
    if (is_compiled_with(file_, compiled, line) && is_compiled_with(file_, line, compiled))
      return line;
    const std::optional<std::string_view> command = preprocessor_command(file_.line(line));
    if (command && !command->starts_with("endif")) break;
  }
  return 0;
}

bool FortranText::is_assignment_at(std::uint32_t line) const {
  const std::size_t at = statement_at(line);
  return at < statements_.size() && is_assignment(action_of(statements_[at]));
}

bool FortranText::is_forall_at(std::uint32_t line) const {
  const std::size_t at = statement_at(line);
  return at < statements_.size() && contains(statements_[at].text, "forall(");
}

const Statement* FortranText::plain_statement_at(std::uint32_t line) const {
  const std::size_t at = statement_at(line);
  const bool is_plain = at < statements_.size() && !follows_directive(at) &&
                        !statements_[at].shares_line && statements_[at].label == 0 &&
                        is_sure(statements_[at], line);
  return is_plain ? &statements_[at] : nullptr;
}

std::pair<TextPosition, std::string> FortranText::assignment_to_element(
    std::uint32_t line, const std::string& array) const {
  constexpr std::size_t longest_subscript = 50;  // it must fit on a line
  const Statement* statement = plain_statement_at(line);
  if (statement == nullptr || !statement->text.starts_with(array + "(") ||
      !without_groups(statement->text).starts_with(array + "()="))
    return {};
  const std::string_view rest = std::string_view(statement->text).substr(array.size());
  const std::vector<std::string_view> subscripts =
      split_list(rest.substr(1, rest.size() - after_group(rest).size() - 2));
  const std::string_view last = subscripts.back();
  // Old programs run through a whole array by its first subscript, as in a(i, 1).
  const bool may_overrun_rows =
      subscripts.size() > 1 && last.find_first_of("abcdefghijklmnopqrstuvwxyz") == last.npos;
  if (may_overrun_rows || last.size() > longest_subscript ||
      last.find_first_of("'\":") != last.npos)
    return {};
  // In lower case a name might be that of a macro.
  return {{statement->first_line, 1},
          statement->spelling.substr(last.data() - statement->text.data(), last.size())};
}

TextPosition FortranText::start_of_update(std::uint32_t line) const {
  const Statement* statement = plain_statement_at(line);
  if (statement == nullptr) return {};
  const std::string_view text = statement->text;
  const std::string target(text.substr(0, text.find('=')));
  const std::string start = target + "=" + target;
  if (!text.starts_with(start) || text.find_first_of("+-*", start.size()) != start.size())
    return {};
  const std::string_view term = text.substr(start.size() + 1);
  // gfortran refuses any other mention of the array, even of another element.
  const bool is_plain =
      is_one_operand(term, text[start.size()]) && !mentions(term, names_in(target).at(0));
  // Its optimiser may put a BLOCK around arithmetic on a constructor, and then crashes on `atomic`.
  const bool has_constructor = contains(text, "[") || contains(text, "(/");
  return is_plain && !has_constructor ? TextPosition{statement->first_line, 1} : TextPosition{};
}

bool FortranText::is_known_as_procedure(std::uint32_t procedure, std::uint32_t loop,
                                        std::string_view name) const {
  const std::string call = "call" + std::string(name);
  for (std::size_t at = statement_at(procedure); at < statements_.size(); ++at) {
    std::string_view text = action_of(statements_[at]);
    if (text == call || has_keyword(text, call + "(")) return true;
  }
  return std::ranges::any_of(statements_ahead(procedure, loop), [&](const Statement* statement) {
    return declares_external(*statement, name) && is_sure(*statement, loop);
  });
}

std::vector<const Statement*> FortranText::statements_ahead(std::uint32_t procedure,
                                                            std::uint32_t loop) const {
  std::vector<const Statement*> found;
  int interfaces = 0;
  for (std::size_t at = statement_at(procedure), end = statement_at(loop); at < end; ++at) {
    if (opens_interface(statements_[at])) ++interfaces;
    if (interfaces == 0) found.push_back(&statements_[at]);
    if (has_keyword(statements_[at].text, "endinterface")) --interfaces;
  }
  return found;
}

FortranText::Statements FortranText::statements_of_loop(std::uint32_t loop) const {
  const std::size_t at = statement_at(loop);
  if (at == statements_.size()) return {};
  return Statements(statements_).subspan(at, std::max(statements_[at].end, at) - at + 1);
}

std::vector<std::string_view> FortranText::statement_functions() const {
  std::vector<std::string_view> names;
  bool is_executing = false;
  for (const Statement& statement : statements_) {
    if (const std::string_view name = function_defined_by(statement); name.empty()) {
      // Old code says `parameter n = 5`, or `format(6h 1) x=f5.1)`.
      const bool may_specify =
          statement.text.starts_with("parameter") || statement.text.starts_with("format(");
      is_executing |= statement.end != 0 || (is_assignment(statement.text) && !may_specify);
      is_executing &= statement.text != "contains" && !ends_procedure(statement);
    } else if (!is_executing) {
      names.push_back(name);
    }
  }
  return names;
}

bool FortranText::may_have_in_loop(std::uint32_t loop, std::string_view name) const {
  return std::ranges::any_of(statements_of_loop(loop), [&](const Statement& statement) {
    return is_include(statement) || mentions(statement.text, name);
  });
}

bool FortranText::assigns_in_loop(std::uint32_t loop, std::string_view name) const {
  return std::ranges::any_of(statements_of_loop(loop), [&](const Statement& statement) {
    const std::string_view action = action_of(statement);
    return is_assignment(action) && action.substr(0, action.find_first_of("(=")) == name;
  });
}

std::set<std::string_view> FortranText::names_ahead(std::uint32_t procedure,
                                                    std::uint32_t loop) const {
  std::set<std::string_view> names;
  for (const Statement* statement : statements_ahead(procedure, loop)) {
    const std::string_view text = statement->text;
    std::ranges::copy(names_in(after_type(text).value_or(text)), std::inserter(names, names.end()));
  }
  return names;
}

std::vector<std::string_view> FortranText::typed_names_with_arguments(std::uint32_t procedure,
                                                                      std::uint32_t loop) const {
  std::vector<std::string_view> names;
  for (const Statement* declaration : statements_ahead(procedure, loop)) {
    for (const std::string_view name : names_in(after_type(declaration->text).value_or(""))) {
      const auto has_arguments = [&](const Statement& statement) {
        return mentions(statement.text, name) && contains(statement.text, std::string(name) + "(");
      };
      if (std::ranges::any_of(statements_of_loop(loop), has_arguments)) names.push_back(name);
    }
  }
  return names;
}

/// Those of the procedure or the BLOCK that can say more of what this statement declares.
std::vector<const Statement*> FortranText::specification_around(std::uint32_t procedure,
                                                                std::size_t declared) const {
  // The SAVE of a procedure does not reach into a BLOCK.
  std::size_t start = declared;
  while (start > statement_at(procedure) && !opens_block(statements_[start - 1])) --start;
  std::vector<const Statement*> found;
  int interfaces = 0;
  for (std::size_t at = start; at < statements_.size(); ++at) {
    const std::string_view text = statements_[at].text;
    if (is_assignment(text)) continue;
    if (opens_interface(statements_[at])) ++interfaces;
    if (interfaces > 0) {
      interfaces -= text.starts_with("endinterface") ? 1 : 0;
      continue;
    }
    if ((text == "contains" && !is_in_type(Statements(statements_).subspan(at))) ||
        opens_block(statements_[at]) ||
        (at > declared && text.starts_with("end") && !ends_declaration(statements_[at])))
      break;
    found.push_back(&statements_[at]);
  }
  return found;
}

bool FortranText::is_saved(std::uint32_t procedure, std::uint32_t declaration,
                           std::string_view name) const {
  const std::size_t declared = statement_at(declaration);
  if (declared == statements_.size()) return false;
  const std::string_view attributes = statements_[declared].text;
  if (const std::size_t colons = attributes.find("::"); colons != attributes.npos) {
    const auto has_value = [&](std::string_view entity) {
      return contains(without_groups(entity), "=") && names_in(entity).at(0) == name;
    };
    // The line may go on with another declaration.
    const std::string_view entities = attributes.substr(colons + 2);
    if ((mentions(without_groups(attributes.substr(0, colons)), "save") &&
         mentions(without_groups(entities), name)) ||
        std::ranges::any_of(split_list(entities), has_value)) {
      return true;
    }
  }
  return std::ranges::any_of(specification_around(procedure, declared), [&](const Statement* one) {
    return saves(*one, name) && is_sure(*one, declaration);
  });
}

bool FortranText::may_be_saved(std::uint32_t procedure, std::uint32_t declaration,
                               std::string_view name) const {
  const std::size_t declared = statement_at(declaration);
  if (declared == statements_.size()) return true;
  // To miss one would let threads share it, so only a `do` or the procedure's end stops the search.
  std::size_t at = std::min(statement_at(procedure), declared);
  for (int interfaces = 0; at + 1 < statements_.size(); ++at) {
    const Statement& statement = statements_[at];
    if (may_save(statement, name)) return true;
    if (opens_interface(statement)) ++interfaces;
    if (has_keyword(statement.text, "endinterface")) --interfaces;
    if (at > declared && (statement.end != 0 || (interfaces <= 0 && ends_procedure(statement))))
      break;
  }
  return may_save(statements_[at], name) ||
         has_comment(std::min(procedure, declaration), statements_[at].first_line,
                     may_save_under_openmp);
}

bool FortranText::may_save_for_includer(std::string_view name) const {
  return std::ranges::any_of(statements_,
                             [&](const Statement& one) { return may_save(one, name); });
}

TextPosition FortranText::place_for_save(std::uint32_t procedure, std::uint32_t declaration) const {
  const std::size_t at = statement_at(declaration);
  if (at == statements_.size() || is_pure(procedure)) return {};
  // A variable that is typed implicitly is declared where it is first used.
  const std::string_view text = statements_[at].text;
  const bool is_specification =
      has_keyword(text, "save") ||
      std::ranges::any_of(declaring_keywords,
                          [&](std::string_view keyword) { return has_keyword(text, keyword); });
  const std::uint32_t line = is_specification ? line_behind(at, declaration) : 0;
  return line != 0 ? TextPosition{line, 1} : TextPosition{};
}

}  // namespace tbda::plugin::text
