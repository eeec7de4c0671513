#include "analyzer/verdicts/advice.h"

#include <fmt/format.h>

#include <algorithm>

#include "analyzer/core/names.h"
#include "analyzer/render/text.h"
#include "analyzer/verdicts/directive_advice.h"
#include "analyzer/verdicts/serial_advice.h"

namespace tbda::report {
namespace {

using analysis::Class;
using analysis::ConflictKind;
using analysis::Findings;
using analysis::ObstacleKind;
using analysis::Variable;
using analysis::Verdict;

using Sentences = std::vector<std::string>;

std::string or_else(std::string_view name, std::string_view otherwise) {
  return printable(name.empty() ? otherwise : name);
}

std::string manual_step(const Variable& variable) {
  const std::string name = name_in_words(variable);
  if (variable.kind == Class::reduction) {
    return fmt::format("Give each thread its own part of the {} on {}, or make its updates atomic.",
                       class_in_words(variable), name);
  }
  return fmt::format("Give each thread its own copy of what it reaches through {} ({}).", name,
                     class_in_words(variable));
}

std::string unshare_step(const Variable& variable, format::Language language) {
  return fmt::format("Declare {} threadprivate, or make it a local {}.", name_in_words(variable),
                     language == format::Language::fortran
                         ? "without an initialiser, which implies SAVE"
                         : "that is not static");
}

/// For a parallel loop that has no directive.
Sentences advise_by_hand(const Findings& findings, format::Language language) {
  Sentences advice{printable("It has no directive: " + findings.no_directive + ".")};
  for (const Variable& variable : findings.variables) {
    if (variable.is_thread_local && variable.kind != Class::private_only) {
      advice.push_back(fmt::format("Replace the thread-local {}.", name_in_words(variable)));
    } else if (variable.needs_clause() && !variable.fits_clause) {
      advice.push_back(manual_step(variable));
      if (variable.is_static && variable.kind == Class::private_only) {
        advice.push_back(unshare_step(variable, language));
      }
    }
  }
  for (const analysis::Obstacle& obstacle : findings.obstacles) {
    if (obstacle.kind == ObstacleKind::early_exit) {
      advice.emplace_back("Remove the jump out of the loop, which OpenMP does not allow.");
    } else if (obstacle.kind == ObstacleKind::non_canonical) {
      advice.emplace_back("Rewrite it as a counted loop that compares one variable with a bound.");
    }
  }
  advice.emplace_back(
      "Observed means that its iterations were independent on the profiled input. Another input "
      "could make one use what another writes.");
  return advice;
}

const analysis::Obstacle& blind_spot(const Findings& findings) {
  return *std::ranges::find_if(findings.obstacles, &analysis::Obstacle::hides_conflicts);
}

std::string limits_of_sample(const graph::LoopFacts& facts) {
  return fmt::format(
      "The run watched {:.3g}% of its iterations, and could have shown distances up to {}. Run it "
      "on a small input without sampling too.",
      100 * facts.watched_share(), facts.longest_visible_distance());
}

}  // namespace

std::string verdict_in_words(const Findings& findings) {
  if (findings.verdict != Verdict::parallel) return std::string(name_of(findings.verdict));
  return fmt::format("parallel ({})", findings.assurance());
}

std::string storage_in_words(const analysis::Conflict& conflict) {
  return or_else(conflict.storage.empty() ? conflict.name : conflict.storage, "unnamed storage");
}

std::string in_words(const analysis::Conflict& conflict) {
  const std::string name = storage_in_words(conflict);
  switch (conflict.kind) {
    case ConflictKind::dependence:
      return fmt::format("{} dependence on {}", graph::name_of(conflict.edge->kind), name);
    case ConflictKind::overwrite:
      return "overwrite of " + name;
    case ConflictKind::io:
      return "I/O";
    case ConflictKind::hidden_state:
      return "hidden state in " + name;
    case ConflictKind::exit:
      break;
  }
  return "data-dependent exit";
}

std::string in_words(const analysis::Obstacle& obstacle) {
  switch (obstacle.kind) {
    case ObstacleKind::early_exit:
      return "early exit";
    case ObstacleKind::non_canonical:
      return "not in OpenMP's canonical form";
    case ObstacleKind::io:
      return "I/O";
    case ObstacleKind::hidden_state:
      return "hidden state in " + printable(obstacle.name);
    case ObstacleKind::opaque_call:
      return "opaque call of " + or_else(obstacle.name, "a pointer");
    case ObstacleKind::volatile_access:
      return "volatile access to " + or_else(obstacle.name, "memory");
    case ObstacleKind::shared_mapping:
      return "write to a shared mapping through " + or_else(obstacle.name, "a pointer");
    case ObstacleKind::atomic_access:
      return "atomic access to " + or_else(obstacle.name, "memory") +
             ", beside other threads or processes";
    case ObstacleKind::errno_read:
      return "read of errno, which an earlier iteration may have set";
    case ObstacleKind::divided_among_threads:
      return "several threads ran parts of it apart from each other";
    case ObstacleKind::too_few_iterations:
      return "never had two iterations";
    case ObstacleKind::partial_profile:
      break;
  }
  return "the profile is partial";
}

std::string class_in_words(const Variable& variable) {
  if (!variable.update) return std::string(name_of(variable.kind));
  return fmt::format("reduction {}", analysis::name_of(*variable.update));
}

std::string name_in_words(const Variable& variable) {
  // A clause would name the whole.
  const bool is_whole = variable.fits_clause && variable.needs_clause();
  if (!variable.paths.empty() && !is_whole) return printable(listed(variable.paths));
  const std::string name = or_else(variable.name, "unnamed storage");
  return variable.callee != nullptr ? name + " in " + function_in_words(variable.callee->name)
                                    : name;
}

std::string distance_in_words(const graph::Run& run, const format::Edge& carried) {
  const std::size_t entry = run.open_loops(carried.carrier).size() - 1;
  std::string shortest = std::to_string(carried.minimum[entry]);
  if (carried.minimum[entry] == carried.maximum[entry]) return shortest;
  return fmt::format("{} to {}", shortest, carried.maximum[entry]);
}

std::string in_words(const std::vector<format::Lines>& lines) {
  Sentences parts;
  for (const auto& [first, last] : lines) {
    parts.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string summary_of(const Findings& findings) {
  if (!findings.conflicts.empty()) return in_words(findings.conflicts.front());
  if (findings.verdict == Verdict::unknown) return in_words(blind_spot(findings));
  Sentences reductions;
  for (const Variable& variable : findings.variables) {
    if (variable.update) reductions.push_back(name_in_words(variable));
  }
  return reductions.empty() ? "" : fmt::format("reduction on {}", fmt::join(reductions, ", "));
}

std::vector<std::string> advice_for(const analysis::Verdicts& verdicts, graph::LoopId id,
                                    const openmp::Directive& directive) {
  Sentences advice = advise_directive(verdicts, id, directive);
  if (verdicts[id].evidence() == "sampled")
    advice.insert(advice.end() - 1, limits_of_sample(verdicts.facts()[id]));
  return advice;
}

std::vector<std::string> advice_for(const analysis::Verdicts& verdicts, graph::LoopId id) {
  const Findings& findings = verdicts[id];
  const graph::Loop& loop = verdicts.run().program().loop(id);
  if (findings.verdict == Verdict::not_run) return {};
  if (loop.position.is_system())
    return {"It is a library's. Parallelise a loop around the call, or use a parallel algorithm."};
  if (findings.verdict == Verdict::unknown)
    return {advise_blind_spot(verdicts, id, blind_spot(findings))};
  if (findings.verdict != Verdict::parallel) return advise_conflicts(verdicts, id);
  if (loop.form == format::LoopForm::implicit)
    return {"The compiler made this loop. To give it threads, write it out as a loop of your own."};
  if (findings.directive) {
    Sentences advice = advice_for(verdicts, id, *findings.directive);
    if (verdicts.facts()[id].most_iterations == 1)
      advice.insert(advice.end() - 1, advise_single_iteration(verdicts, id));
    return advice;
  }
  Sentences advice =
      advise_by_hand(findings, verdicts.run().program().function(loop.function).language);
  if (findings.is_sampled) advice.push_back(limits_of_sample(verdicts.facts()[id]));
  return advice;
}

}  // namespace tbda::report
