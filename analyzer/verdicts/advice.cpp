#include "analyzer/verdicts/advice.h"

#include <fmt/format.h>

#include <algorithm>

#include "analyzer/core/names.h"
#include "analyzer/render/text.h"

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

Sentences advise_directive(const openmp::Directive& directive) {
  Sentences advice;
  for (const std::string& assumption : directive.assumptions) {
    advice.push_back(printable("Only the run shows that " + assumption + "."));
  }
  if (directive.needs_copy) {
    advice.push_back(printable("Keep the plain loop for when this fails: " + test_of(directive)));
  }
  for (const format::AtomicUpdate& update : directive.atomics) {
    advice.push_back(fmt::format("Make the update on line {}{} atomic.", update.begin.line,
                                 update.callee != format::none ? " of a callee" : ""));
  }
  for (const std::string& remark : directive.remarks)
    advice.push_back(
        printable("It needs the rewrite that `tbda parallelize` makes: " + remark + "."));
  if (directive.rests_on_callers)
    advice.emplace_back("The proof holds for the calls that the program has today.");
  if (directive.evidence == openmp::Evidence::guarded)
    advice.emplace_back("With its test, this is right for every input:");
  advice.push_back(printable(line_of(directive)));
  return advice;
}

Sentences advise_parallel(const Findings& findings, const format::Loop& loop,
                          format::Language language) {
  if (loop.form == format::LoopForm::implicit) return {"The compiler made this loop."};
  if (findings.directive) return advise_directive(*findings.directive);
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
  return advice;
}

Sentences advise_conflicts(const Findings& findings) {
  Sentences advice;
  if (const std::vector<format::Lines>& free = findings.free_lines; !free.empty()) {
    advice.push_back("Splitting the loop would free a parallel part: line " + in_words(free) + ".");
  }
  if (findings.safe_vector_length > 1) {
    advice.push_back(fmt::format("Up to {} consecutive iterations can run at once, as a vector.",
                                 grouped(*findings.safe_vector_length)));
  }
  const auto is_anti = [](const analysis::Conflict& conflict) {
    return conflict.edge != nullptr && conflict.edge->kind == format::Dependence::anti;
  };
  if (std::ranges::all_of(findings.conflicts, is_anti)) {
    advice.emplace_back(
        "No value passes between iterations: read from a copy made before the loop.");
  } else if (findings.conflicts.front().kind == ConflictKind::exit) {
    advice.emplace_back("Find the number of iterations first, then run that many.");
  } else if (findings.verdict == Verdict::speculative) {
    advice.emplace_back("Conflicts are rare; `tbda limit` shows what speculation could gain.");
  }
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

Sentences advise_unknown(const analysis::Obstacle& obstacle) {
  if (obstacle.kind == ObstacleKind::too_few_iterations) return {"Run it on a larger input."};
  if (obstacle.kind == ObstacleKind::errno_read) return {"Set errno to 0 in each iteration."};
  if (obstacle.kind != ObstacleKind::opaque_call || obstacle.name == "asm") return {};
  return {fmt::format("Build {} with `tbda cc` too, or declare it `const` if it is.",
                      or_else(obstacle.name, "the callee"))};
}

}  // namespace

std::string verdict_in_words(const Findings& findings) {
  if (findings.verdict != Verdict::parallel) return std::string(name_of(findings.verdict));
  return fmt::format("parallel ({})", findings.evidence());
}

std::string in_words(const analysis::Conflict& conflict) {
  const std::string name = or_else(conflict.name, "unnamed storage");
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

std::vector<std::string> advice_for(const analysis::Verdicts& verdicts, graph::LoopId id) {
  const Findings& findings = verdicts[id];
  const graph::Loop& loop = verdicts.run().program().loop(id);
  const format::Function& function = verdicts.run().program().function(loop.function);
  switch (findings.verdict) {
    case Verdict::parallel: {
      Sentences advice = advise_parallel(findings, function.loops[loop.index], function.language);
      if (findings.evidence() == "sampled")
        advice.push_back(limits_of_sample(verdicts.facts()[id]));
      return advice;
    }
    case Verdict::unknown:
      return advise_unknown(blind_spot(findings));
    case Verdict::not_run:
      return {};
    default:
      return advise_conflicts(findings);
  }
}

}  // namespace tbda::report
