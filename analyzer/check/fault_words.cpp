#include "analyzer/check/fault_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analyzer/render/text.h"

namespace tbda::check {
namespace {

using analysis::Class;
using format::Promise;

std::string storage_in(const Fault& fault) {
  return fault.storage.empty() ? "unnamed storage" : report::printable(fault.storage);
}

std::string touch_in_words(const Fault& fault, const Touch& touch, std::string_view otherwise) {
  const std::string_view unit = fault.kind == FaultKind::sections ? "section" : "iteration";
  return fmt::format(
      "{} {} {}",
      touch.iteration ? fmt::format("{} {}", unit, *touch.iteration + 1) : std::string(otherwise),
      touch.is_write ? "writes" : "reads", storage_in(fault));
}

std::string_view runner_in(const Fault& fault) {
  if (fault.kind == FaultKind::tasks) return "task";
  return fault.kind == FaultKind::threads || fault.kind == FaultKind::no_barrier ? "thread"
                                                                                 : "iteration";
}

std::string operator_in_words(format::Operator update, bool is_fortran) {
  static const std::map<std::string_view, std::string_view> fortran{
      {"&", "iand"}, {"|", "ior"}, {"^", "ieor"}, {"&&", ".and."}, {"||", ".or."}};
  const std::string_view name = analysis::name_of(update);
  return std::string(is_fortran && fortran.contains(name) ? fortran.at(name) : name);
}

std::string reduction_clause(std::optional<format::Operator> update, const std::string& name,
                             bool is_fortran) {
  return fmt::format("reduction({}:{})",
                     operator_in_words(update.value_or(format::Operator::add), is_fortran), name);
}

/// Empty if no clause would do.
std::string clause_for(const analysis::Variable& variable, const std::string& name,
                       bool is_fortran) {
  switch (variable.kind) {
    case Class::induction:
      return fmt::format("linear({})", name);
    case Class::private_only:
      return fmt::format("private({})", name);
    case Class::firstprivate:
      return fmt::format("firstprivate({})", name);
    case Class::lastprivate:
      return fmt::format("lastprivate({})", name);
    case Class::firstprivate_lastprivate:
      return fmt::format("firstprivate({0}) lastprivate({0})", name);
    case Class::conditional_lastprivate:
      return fmt::format("lastprivate(conditional:{})", name);
    case Class::reduction:
      return reduction_clause(variable.update, name, is_fortran);
    default:
      return "";
  }
}

bool is_reduced_by_tasks(const Fault& fault, const graph::GivenDirective& given) {
  const auto reduces_it = [&](const format::DataClause& clause) {
    return clause.kind == format::ClauseKind::reduction && clause.variable == fault.variable;
  };
  return std::ranges::any_of(given.function->directives, [&](const format::Directive& other) {
    return other.promise == Promise::task && other.loops.empty() &&
           std::ranges::any_of(other.clauses, reduces_it);
  });
}

std::string remedy_for_iterations(const Fault& fault, const graph::GivenDirective& given,
                                  const analysis::Verdicts& verdicts) {
  const format::Directive& notes = *given.notes;
  const analysis::Variable* variable = variable_in(verdicts, given, fault.variable);
  const bool is_fortran = given.function->language == format::Language::fortran;
  // Fortran's clauses take any whole variable, also one that a callee reaches as its argument.
  const bool is_whole = is_fortran && fault.storage.find_first_of("%(") == std::string::npos;
  const std::string clause =
      variable != nullptr
          ? clause_for(*variable, report::printable(is_whole ? fault.storage : fault.variable),
                       is_fortran)
          : "";
  if (notes.promise == Promise::concurrent) return "Make it an ordinary `do` loop.";
  // A callee that names a static variable would not see the copy.
  if (!clause.empty() && notes.is_openmp() && (!variable->is_static || variable->is_direct) &&
      (is_whole ||
       (variable->callee == nullptr && (variable->fits_clause || variable->is_scalar)))) {
    const bool is_counter = variable->kind == Class::induction;
    if (variable->kind == Class::private_only && variable->is_static && !variable->is_scalar)
      return fmt::format("Add `{}`, if no code needs what the loop leaves there.", clause);
    return fmt::format("Add `{}`{}.", clause,
                       is_counter ? ", with the variable's step if that is not 1" : "");
  }
  if (fault.kind == FaultKind::lanes) {
    return fault.distance < 2
               ? "Remove the directive."
               : fmt::format("Write `simd safelen({})`, if no input has a shorter distance.",
                             fault.distance);
  }
  if (variable != nullptr && variable->kind == Class::reduction) return "Make the update `atomic`.";
  if (!clause.empty()) {
    return fmt::format(
        "Give each thread its own {}{}.", storage_in(fault),
        variable->is_static ? ", by `threadprivate` or as an automatic variable" : "");
  }
  if (notes.collapsed > 1 && verdicts[given.loops[0]].conflicts.empty())
    return "Only an inner loop carries it: collapse fewer loops.";
  return "No clause removes this dependence. Move the directive to a loop that does not carry it, "
         "or order the "
         "accesses with `ordered`.";
}

}  // namespace

std::string problem_in_words(const Fault& fault, const graph::GivenDirective& given) {
  const std::string storage = storage_in(fault);
  switch (fault.kind) {
    case FaultKind::iterations:
      return "two iterations race on " + storage;
    case FaultKind::sections:
      return "two sections race on " + storage;
    case FaultKind::threads:
      return fmt::format("two {} race on {}",
                         given.notes->name.ends_with("teams") ? "teams" : "threads", storage);
    case FaultKind::no_barrier:
      return fmt::format(
          "it races with other code of its team on {}, as no barrier lies between them", storage);
    case FaultKind::tasks:
      return fmt::format("nothing orders a task and other code that both use {}", storage);
    case FaultKind::lanes:
      return fmt::format("iterations {} apart depend on each other through {}", fault.distance,
                         storage);
    case FaultKind::unordered:
      return fmt::format("no `depend(sink:)` covers a dependence through {}", storage);
    case FaultKind::stale_value:
      return fmt::format(
          "a value passes between iterations in the private copy of {}, and another thread would "
          "not have it",
          storage);
    case FaultKind::no_value:
      return fmt::format("the private copy of {} is read before it has a value", storage);
    case FaultKind::lost_value:
      return fmt::format(
          "the last value of {} stays in a private copy, and the original is read afterwards",
          storage);
    case FaultKind::wrong_step:
      return fmt::format("the loop does not step {} by the amount that `linear` names", storage);
    case FaultKind::wrong_operator:
      break;
  }
  return fmt::format("the code updates {} with another operator than its clause names", storage);
}

std::string source_in_words(const Fault& fault) {
  if (fault.kind >= FaultKind::no_value)
    return "the directive gives each thread a copy of " + storage_in(fault);
  return touch_in_words(fault, fault.source, fmt::format("one {}", runner_in(fault)));
}

std::string sink_in_words(const Fault& fault) {
  if (fault.kind == FaultKind::wrong_operator) return "this updates " + storage_in(fault);
  if (fault.kind == FaultKind::wrong_step)
    return "the loop ends with another value than the clause gives";
  return touch_in_words(fault, fault.sink, fault.kind >= FaultKind::no_value ? "this" : "another");
}

std::string remedy_in_words(const Fault& fault, const graph::GivenDirective& given,
                            const analysis::Verdicts& verdicts) {
  const std::string name = report::printable(fault.variable);
  if (fault.source.is_protected && fault.sink.is_protected) {
    return "The two accesses hold different locks, or those of different teams. Protect both with "
           "`atomic`, or with "
           "one `critical` name or lock.";
  }
  const Touch& guarded = fault.source.is_protected ? fault.source : fault.sink;
  const auto combines_there = [&](const format::Directive& other) {
    return other.location.line == guarded.position.line;
  };
  if (guarded.is_protected && std::ranges::any_of(given.function->directives, combines_there))
    return "Put a `barrier` between the access and the reduction.";
  if (guarded.is_protected && fault.kind != FaultKind::no_barrier) {
    return fmt::format("Protect the access at line {} as the other one is.",
                       (fault.source.is_protected ? fault.sink : fault.source).position.line);
  }
  const bool is_update = fault.source.update && fault.sink.update;
  switch (fault.kind) {
    case FaultKind::iterations:
    case FaultKind::lanes:
      return remedy_for_iterations(fault, given, verdicts);
    case FaultKind::sections:
      return is_update ? "Make the update `atomic`."
                       : "Put both accesses in one section, or give each its own copy.";
    case FaultKind::threads:
      return is_update ? "Make the update `atomic`, or add a `reduction` clause."
                       : "Make the storage `private`, run the code in `single`, or put a `barrier` "
                         "between the accesses.";
    case FaultKind::no_barrier:
      return given.notes->is_nowait && !given.notes->starts_team &&
                     fault.source.position.line >= given.position.line
                 ? "Remove `nowait`, or put a `barrier` between the accesses."
                 : "Put a `barrier` between the accesses.";
    case FaultKind::tasks:
      if (is_reduced_by_tasks(fault, given))
        return fmt::format(
            "Give `in_reduction` to each task that updates {}, and use it elsewhere only after "
            "their `taskgroup`.",
            name);
      if (given.has_threads()) return remedy_for_iterations(fault, given, verdicts);
      return is_update ? "Make the update `atomic`."
                       : "Order them with `depend` clauses, a `taskwait` or a `taskgroup`.";
    case FaultKind::unordered:
      return "Add a `depend(sink:)` for its distance ahead of the later access, and put "
             "`depend(source)` after the earlier.";
    case FaultKind::stale_value:
      return fmt::format("Set {} in each iteration before it is read.", name);
    case FaultKind::no_value:
      return fmt::format("Write `firstprivate({0})`, or set {0} first.", name);
    case FaultKind::lost_value:
      return fmt::format("Write `lastprivate({0})`, or a `reduction` if the loop accumulates {0}.",
                         name);
    case FaultKind::wrong_step:
      return fmt::format("Step {0} alike in each iteration, and write `linear({0}:STEP)`.", name);
    case FaultKind::wrong_operator:
      break;
  }
  return fmt::format("Write `{}`.",
                     reduction_clause(fault.sink.update, name,
                                      given.function->language == format::Language::fortran));
}

}  // namespace tbda::check
