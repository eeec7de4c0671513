// A rewrite adds lines around the loop. Where the loop must see other storage under the same name,
// a declaration in an inner block hides the original. Each rewrite is also right in a build without
// OpenMP.
#include "analyzer/openmp/rewrites.h"

#include <fmt/format.h>

#include <algorithm>

#include "analyzer/openmp/formula_text.h"

namespace tbda::openmp {
namespace {

std::string without_scope(const std::string& item) {
  return item.substr(item.find_last_of(":>") + 1);
}

/// The loop of a second construct has an iteration for each thread, and runs them one by one.
void in_order_of_threads(const Words& statements, Directive& directive) {
  Rewrite& rewrite = directive.rewrite;
  const bool is_fortran = directive.is_fortran;
  if (!rewrite.counts_threads) {
    rewrite.counts_threads = true;
    rewrite.outer.declarations.emplace_back(is_fortran ? "integer :: tbda_threads, tbda_turn"
                                                       : "int tbda_threads = 0, tbda_turn;");
    if (is_fortran) rewrite.outer.before.emplace_back("tbda_threads = 0");
    append(rewrite.thread.before,
           {"omp atomic", is_fortran ? "tbda_threads = tbda_threads + 1" : "tbda_threads++;"});
  }
  Words& lines = rewrite.thread.after;
  if (is_fortran) {
    append(lines,
           {"omp do ordered schedule(static, 1)", "do tbda_turn = 1, tbda_threads", "omp ordered"});
    append(lines, statements);
    append(lines, {"omp end ordered", "end do"});
  } else {
    append(lines, {"omp for ordered schedule(static, 1)",
                   "for (tbda_turn = 0; tbda_turn < tbda_threads; tbda_turn++) {", "omp ordered"});
    append(lines, statements);
    lines.emplace_back("}");
  }
}

}  // namespace

void append(Words& lines, const Words& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}

std::string declaration(const format::LoopVariable& model, const std::string& model_name,
                        const std::string& name, bool is_fortran) {
  if (!is_fortran) return fmt::format("__typeof__({}) {} = {};", model_name, name, model_name);
  const Words colons(model.rank, ":");
  return fmt::format("{}(kind({})){} :: {}{}", model.type_keyword, model_name,
                     model.rank > 0 ? ", allocatable, target" : "", name,
                     model.rank > 0 ? fmt::format("({})", fmt::join(colons, ", ")) : "");
}

std::set<std::string> copied_scalars(const format::OpenMpLoop& loop, const Words& clauses) {
  std::set<std::string> items;
  for (const format::LoopVariable& variable : loop.variables) {
    const auto copies_it = [&](const std::string& clause) {
      return clause.find("private(") != std::string::npos && has_word(clause, variable.item);
    };
    if (variable.is_scalar && variable.use != format::Use::counter &&
        std::ranges::any_of(clauses, copies_it))
      items.insert(variable.item);
  }
  return items;
}

Words shared_clause(const std::set<std::string>& items) {
  return items.empty() ? Words() : Words{fmt::format("shared({})", fmt::join(items, ", "))};
}

std::string stand_in(const std::string& name) { return "tbda_copy_" + name; }

void check_new_name(const std::string& name, const std::string& original, const Rewrite& rewrite) {
  if (std::ranges::any_of(rewrite.outer.declarations,
                          [&](const std::string& line) { return has_word(line, name); }))
    throw Declined(fmt::format("a copy of {} would need the name of another", original));
}

void reduce_members(const format::LoopVariable& structure, Directive& directive) {
  using format::Operator;
  Rewrite& rewrite = directive.rewrite;
  const bool is_fortran = directive.is_fortran;
  const char* end = is_fortran ? "" : ";";
  rewrite.team_clauses.push_back(fmt::format("firstprivate({})", structure.item));
  for (const format::UpdatedMember& member : structure.members) {
    const std::string result = fmt::format("tbda_member_{}", rewrite.outer.declarations.size() + 1);
    const bool is_extremum = member.update == Operator::min || member.update == Operator::max;
    const std::string_view word = member.update == Operator::add        ? "+"
                                  : member.update == Operator::multiply ? "*"
                                  : member.update == Operator::min      ? "min"
                                                                        : "max";
    rewrite.outer.declarations.push_back(
        declaration({.type_keyword = member.type_keyword}, member.item, result, is_fortran));
    if (is_fortran) rewrite.outer.before.push_back(fmt::format("{} = {}", result, member.item));
    rewrite.team_clauses.push_back(fmt::format("reduction({}:{})", word, result));
    if (is_extremum) {
      rewrite.thread.after.push_back(fmt::format("if ({0} {2} {1}) {1} = {0}{3}", member.item,
                                                 result, member.update == Operator::min ? "<" : ">",
                                                 end));
    } else {
      rewrite.thread.before.push_back(
          fmt::format("{} = {}{}", member.item, member.update == Operator::add ? 0 : 1, end));
      rewrite.thread.after.push_back(
          fmt::format("{1} = {1} {2} {0}{3}", member.item, result, word, end));
    }
    rewrite.outer.after.push_back(fmt::format("{} = {}{}", member.item, result, end));
    directive.reassociates |= member.is_real && !is_extremum;
  }
  directive.remarks.push_back(
      fmt::format("the members of {} are reduced one by one", structure.name));
}

void copy_in(const link::ThreadGlobal& global, Directive& directive) {
  const std::string items = fmt::to_string(fmt::join(global.items, ", "));
  directive.remarks.push_back(
      fmt::format("threadprivate gives each thread its own {}",
                  items.empty() ? "scratch storage in its callees" : items));
  if (items.empty()) return;
  const bool has_team = !directive.rewrite.thread.is_empty();
  (has_team ? directive.rewrite.team_clauses : directive.clauses)
      .push_back(fmt::format("copyin({})", items));
}

void copy_out(const format::LoopVariable& variable, format::Language language,
              Directive& directive) {
  Rewrite& rewrite = directive.rewrite;
  const std::string& item = variable.item;
  const std::string copy = stand_in(without_scope(item));
  const std::string last = "tbda_last_" + without_scope(item);
  check_new_name(last, item, rewrite);
  if (directive.is_fortran) {
    append(rewrite.outer.declarations,
           {declaration(variable, item, copy, true), "integer(8) :: " + last});
    append(rewrite.outer.before,
           {fmt::format(fmt::runtime(variable.rank > 0 ? "allocate({}, source={})" : "{} = {}"),
                        copy, item),
            last + " = 0"});
    rewrite.iteration.push_back(fmt::format("{} = loc({})", last, item));
    rewrite.thread.after.push_back(fmt::format(
        "if ({0} == loc({1})) {2}{3} = {1}", last, item, copy,
        variable.rank > 0 ? fmt::format("({})", fmt::join(Words(variable.rank, ":"), ", ")) : ""));
    rewrite.outer.after.push_back(fmt::format("{} = {}", item, copy));
    // With -fno-automatic the end of a BLOCK frees nothing.
    if (variable.rank > 0) rewrite.outer.after.push_back(fmt::format("deallocate({})", copy));
  } else {
    // A class may have an operator & of its own.
    const std::string address = language == format::Language::cxx && variable.is_structure
                                    ? fmt::format("(void *)__builtin_addressof({})", item)
                                    : fmt::format("(void *)&{}", item);
    rewrite.outer.declarations.push_back(
        fmt::format("void *{0} = {2}, *{1} = 0;", copy, last, address));
    rewrite.iteration.push_back(fmt::format("{} = {};", last, address));
    rewrite.thread.after.push_back(fmt::format(
        "if ({0} == {1}) __builtin_memmove({2}, {0}, sizeof {3});", last, address, copy, item));
  }
  append(directive.clauses,
         {fmt::format("firstprivate({})", last), fmt::format("lastprivate({})", last)});
}

void select_in_order(const format::OpenMpLoop& loop, format::Index extremum, Directive& directive) {
  Rewrite& rewrite = directive.rewrite;
  const bool is_fortran = directive.is_fortran;
  const char* end = is_fortran ? "" : ";";
  const format::LoopVariable& best = loop.variables[extremum];
  Words merge{fmt::format("if ({} {} {}) {}", best.item,
                          best.update == format::Operator::min ? "<" : ">", stand_in(best.name),
                          is_fortran ? "then" : "{")};
  Words items;
  for (const format::LoopVariable& variable : loop.variables) {
    if (variable.extremum != extremum) continue;
    const std::string result = stand_in(variable.name);
    check_new_name(result, variable.item, rewrite);
    items.push_back(variable.item);
    rewrite.outer.declarations.push_back(declaration(variable, variable.item, result, is_fortran));
    if (is_fortran) rewrite.outer.before.push_back(fmt::format("{} = {}", result, variable.item));
    merge.push_back(fmt::format("  {} = {}{}", result, variable.item, end));
    rewrite.outer.after.push_back(fmt::format("{} = {}{}", variable.item, result, end));
  }
  merge.emplace_back(is_fortran ? "end if" : "}");
  rewrite.team_clauses.push_back(fmt::format("firstprivate({})", fmt::join(items, ", ")));
  in_order_of_threads(merge, directive);
  directive.remarks.push_back(
      fmt::format("each thread finds its own {}", fmt::join(items, " and ")));
}

}  // namespace tbda::openmp
