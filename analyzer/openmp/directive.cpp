#include "analyzer/openmp/directive.h"

#include <fmt/format.h>

#include <cctype>

#include "analyzer/core/names.h"

namespace tbda::openmp {

namespace {

std::string without_parentheses(const std::string& text) {
  int depth = 0;
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    depth += (text[at] == '(' ? 1 : 0) - (text[at] == ')' ? 1 : 0);
    if (depth == 0) return text;
  }
  return text.starts_with('(') ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

bool has_word(std::string_view source, std::string_view name) {
  const auto is_in_name = [&](std::size_t at) {
    return at < source.size() &&
           (std::isalnum(static_cast<unsigned char>(source[at])) != 0 || source[at] == '_');
  };
  for (std::size_t at = 0; !name.empty() && (at = source.find(name, at)) != source.npos; ++at) {
    if (!is_in_name(at - 1) && !is_in_name(at + name.size())) return true;
  }
  return false;
}

std::optional<std::int64_t> constant_of(const format::OpenMpLoop& loop, format::Index expression) {
  const format::Expression& node = loop.model.expressions[expression];
  return node.op == format::Opcode::sum && node.operands.empty() ? std::optional(node.value)
                                                                 : std::nullopt;
}

std::set<std::pair<std::string, std::string>> items_in(const Words& clauses) {
  std::set<std::pair<std::string, std::string>> items;
  for (const std::string& clause : clauses) {
    const std::size_t start = clause.find(clause.starts_with("reduction(") ? ':' : '(') + 1;
    for (std::size_t at = start, end = 0; at < clause.size(); at = end + 1) {
      at = clause.find_first_not_of(' ', at);
      end = std::min(clause.find(',', at), clause.size() - 1);
      items.emplace(clause.substr(0, start), clause.substr(at, end - at));
    }
  }
  return items;
}

std::string text_of(const Directive& directive) {
  if (directive.is_in_team) return work_sharing_of(directive);
  std::string text = directive.is_fortran ? "parallel do" : "parallel for";
  if (directive.starts_team_only) text = "parallel";
  if (directive.construct == Construct::simd) text = "simd";
  if (directive.construct == Construct::speculative) text = "speculate";
  for (const std::string& clause : directive.clauses)
    text += (clause.starts_with('(') ? "" : " ") + clause;
  return directive.tests.empty() || directive.needs_copy ? text
                                                         : text + " if(" + test_of(directive) + ")";
}

std::string work_sharing_of(const Directive& directive) {
  std::string text = directive.is_fortran ? "do" : "for";
  for (const std::string& clause : directive.clauses) text += " " + clause;
  return directive.is_nowait && !directive.is_fortran ? text + " nowait" : text;
}

std::string line_of(const Directive& directive) {
  if (directive.construct == Construct::speculative) return "#pragma tbda " + text_of(directive);
  return (directive.is_fortran ? "!$omp " : "#pragma omp ") + text_of(directive);
}

std::string test_of(const Directive& directive) {
  if (directive.tests.size() == 1) return without_parentheses(directive.tests.front());
  return fmt::to_string(fmt::join(directive.tests, directive.is_fortran ? " .and. " : " && "));
}

std::string comment_on(const Directive& directive) {
  std::string text(name_of(directive.evidence));
  if (directive.rests_on_callers) text += " for the calls that the program has today";
  if (!directive.assumptions.empty()) {
    text += fmt::format("; assumes that {}", fmt::join(directive.assumptions, ", and that "));
  }
  for (const std::string& remark : directive.remarks) text += "; " + remark;
  if (directive.may_end_program) text += "; another iteration may be the one that ends the program";
  if (directive.hides_flags) text += "; stop may note fewer floating-point exceptions";
  return directive.reassociates ? text + "; rounding may differ" : text;
}

std::string_view name_of(Construct construct) {
  return graph::pick(construct, "parallel", "ordered", "simd", "speculative");
}

std::string_view name_of(Evidence evidence) {
  return graph::pick(evidence, "proved", "guarded", "checked", "observed");
}

}  // namespace tbda::openmp
