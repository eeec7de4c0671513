#include "analyzer/verdicts/serial_advice.h"

#include <fmt/format.h>

#include <algorithm>

#include "analyzer/render/text.h"
#include "analyzer/verdicts/advice.h"
#include "analyzer/verdicts/nesting.h"

namespace tbda::report {
namespace {

using analysis::Conflict;
using analysis::ConflictKind;
using analysis::ObstacleKind;
using analysis::Verdicts;
using graph::LoopId;

std::string loop_and_place(const Verdicts& verdicts, LoopId id) {
  return fmt::format("loop {} ({})", id, file_and_line(verdicts.run().program().loop(id).position));
}

/// To follow "parallelise".
std::string inner_loops_in_words(const Verdicts& verdicts, const analysis::ParallelWithin& within) {
  std::vector<std::string> loops;
  for (const LoopId id : within.loops) loops.push_back(loop_and_place(verdicts, id));
  return fmt::format("what runs within it: {}, with {} of its work", listed(loops),
                     percent(within.share));
}

bool is_of_kind(const Conflict& conflict, format::Dependence kind) {
  return conflict.edge != nullptr && conflict.edge->kind == kind;
}

std::string advise_hidden_state(const Conflict& conflict) {
  const std::string place = file_and_line(conflict.position);
  if (conflict.name == format::clock_state)
    return fmt::format("Read the clock outside of the loop, and not at {}.", place);
  return fmt::format(
      "Each call at {} goes on from the state that the last one left in {}. Make the calls before "
      "the loop and keep their results. If the loop does little else, give each thread a state of "
      "its own instead.",
      place, printable(conflict.name));
}

std::string advise_flow(const Verdicts& verdicts, LoopId id, const Conflict& conflict) {
  const graph::Run& run = verdicts.run();
  const std::string name = storage_in_words(conflict);
  const format::Reference& read = *run.access(conflict.edge->sink).reference;
  const bool is_one_value = read.storage == format::Storage::scalar || read.role.is_one_value;
  if (is_one_value &&
      std::ranges::count(verdicts[id].conflicts, ConflictKind::exit, &Conflict::kind) > 0) {
    return fmt::format(
        "Each iteration hands {} on to the next, and the data decide when that ends. If it walks a "
        "list or a tree, collect the nodes in an array first, and loop over that. Otherwise "
        "parallelise a loop around it.",
        name);
  }
  const std::uint64_t writes = run.profile().sites[conflict.edge->source].executions;
  if (is_one_value && 2 * writes <= run.context(conflict.edge->carrier).iterations) {
    return fmt::format(
        "Only some iterations change {}. If it holds a minimum, a maximum or a flag, let each "
        "thread keep its own, and combine those after the loop. If it counts the items that pass a "
        "test, let a first loop store the outcomes, and a prefix sum give the places.",
        name);
  }
  if (is_one_value) {
    return fmt::format(
        "Compute {0} from the loop's counter, if a formula gives it. Otherwise let a first loop "
        "store each iteration's {0} in an array, as a prefix sum does.",
        name);
  }
  const std::size_t entry = run.open_loops(conflict.edge->carrier).size() - 1;
  if (conflict.edge->minimum[entry] != conflict.edge->maximum[entry]) {
    return fmt::format(
        "Iterations meet in {} at varying distances. Sort them into groups whose members do not "
        "meet (colouring, or levels), and run one group at a time in parallel.",
        name);
  }
  return fmt::format(
      "This is a recurrence in {}. Threads need another algorithm, such as a prefix sum, a "
      "wavefront or a red-black order, or several independent problems to solve at once.",
      name);
}

/// How to remove the witness.
std::string advise_witness(const Verdicts& verdicts, LoopId id) {
  const std::vector<Conflict>& conflicts = verdicts[id].conflicts;
  const Conflict& witness = conflicts.front();
  const auto is_anti = [](const Conflict& one) {
    return is_of_kind(one, format::Dependence::anti);
  };
  if (std::ranges::all_of(conflicts, is_anti))
    return "No value passes between iterations: read from a copy made before the loop.";
  const graph::Loop& loop = verdicts.run().program().loop(id);
  const format::Function& function = verdicts.run().program().function(loop.function);
  if (openmp::has_only_dependences(verdicts[id]) &&
      openmp::has_selection(function.loops[loop.index].openmp)) {
    return "It finds an extremum and its place. Let each thread search a part, and pick among "
           "their "
           "results; `tbda parallelize` writes that where it can prove it, and it pays.";
  }
  switch (witness.kind) {
    case ConflictKind::exit:
      return "Find the number of iterations first, then run that many.";
    case ConflictKind::io:
      return fmt::format(
          "Move the input or output at {} into a loop of its own, and pass the values in an array. "
          "If the loop does little else, leave it serial.",
          file_and_line(witness.position));
    case ConflictKind::hidden_state:
      return advise_hidden_state(witness);
    case ConflictKind::overwrite:
      return fmt::format(
          "Only some iterations set {}, and others or later code rely on it. Give each iteration a "
          "variable of its own, and work out the final value after the loop.",
          storage_in_words(witness));
    case ConflictKind::dependence:
      break;
  }
  if (is_of_kind(witness, format::Dependence::flow)) return advise_flow(verdicts, id, witness);
  return fmt::format(
      "No value passes between iterations, but they write to the same places in {}. Give each "
      "iteration storage of its own, and copy back what the last writer of each place left.",
      storage_in_words(witness));
}

std::string advise_opaque_call(const graph::LoopFacts& facts, const analysis::Obstacle& obstacle) {
  const std::string place = file_and_line(obstacle.position);
  if (obstacle.name == "asm")
    return fmt::format("TBDA cannot see into the asm at {}. Check by hand what it touches.", place);
  if (obstacle.name.empty())
    return fmt::format("Build the function that {} calls with `tbda cc` too, if it is yours.",
                       place);
  const auto is_of_library = [&](const graph::OpaqueCall& opaque) {
    return opaque.call->callee == obstacle.name && opaque.call->reach.is_system;
  };
  if (std::ranges::none_of(facts.opaque_calls, is_of_library)) {
    return fmt::format("Build {} with `tbda cc` too, or declare it `const` if it is.",
                       function_in_words(obstacle.name));
  }
  return fmt::format(
      "TBDA cannot see into the library's {}, and saw no conflict elsewhere. Check that it is "
      "thread-safe, and that the data given to it at {} are each iteration's own.",
      function_in_words(obstacle.name), place);
}

}  // namespace

std::vector<std::string> advise_conflicts(const Verdicts& verdicts, LoopId id) {
  const analysis::Findings& findings = verdicts[id];
  const analysis::ParallelWithin within = parallel_within(verdicts, id);
  if (const Conflict* state = state_between_steps(verdicts, id)) {
    return {fmt::format(
        "Each iteration starts from what the last one left in {}, as steps through time do. Leave "
        "it serial, and parallelise {}.",
        storage_in_words(*state), inner_loops_in_words(verdicts, within))};
  }
  std::vector<std::string> advice;
  if (const std::vector<format::Lines>& free = findings.free_lines; !free.empty())
    advice.push_back("Splitting the loop would free a parallel part: line " + in_words(free) + ".");
  if (findings.safe_vector_length > 1) {
    advice.push_back(fmt::format("Up to {} consecutive iterations can run at once, as a vector.",
                                 grouped(*findings.safe_vector_length)));
  }
  const auto is_parallel = [&](LoopId outer) { return can_use_threads(verdicts, outer); };
  if (const std::optional<LoopId> outer = loop_around(verdicts, id, is_parallel)) {
    advice.push_back(fmt::format("It can stay serial: {}, around it, is parallel.",
                                 loop_and_place(verdicts, *outer)));
  }
  if (findings.verdict == analysis::Verdict::speculative &&
      findings.conflicts.front().kind == ConflictKind::dependence) {
    advice.emplace_back(
        "Conflicts are rare. `tbda limit` shows what speculation could gain, and `tbda parallelize "
        "--speculate` sets it up where it pays.");
  } else {
    advice.push_back(advise_witness(verdicts, id));
  }
  if (within.holds_most())
    advice.push_back(fmt::format("Or parallelise {}.", inner_loops_in_words(verdicts, within)));
  return advice;
}

std::string advise_blind_spot(const Verdicts& verdicts, LoopId id,
                              const analysis::Obstacle& obstacle) {
  const std::string place = file_and_line(obstacle.position);
  switch (obstacle.kind) {
    case ObstacleKind::opaque_call:
      return advise_opaque_call(verdicts.facts()[id], obstacle);
    case ObstacleKind::too_few_iterations:
      return advise_single_iteration(verdicts, id);
    case ObstacleKind::divided_among_threads:
      return "`tbda check` finds the races between those threads. For a verdict, profile a build "
             "without -fopenmp.";
    case ObstacleKind::errno_read:
      return "Set errno to 0 in each iteration.";
    case ObstacleKind::volatile_access:
      return fmt::format(
          "Drop `volatile` from what {} touches, unless a device or a signal needs it.", place);
    case ObstacleKind::shared_mapping:
    case ObstacleKind::atomic_access:
      return fmt::format("Check by hand that no other thread or process relies on the order at {}.",
                         place);
    default:
      return "Profile a whole run, which ends normally and is not sampled.";
  }
}

std::string advise_single_iteration(const Verdicts& verdicts, LoopId id) {
  const analysis::ParallelWithin within = parallel_within(verdicts, id);
  if (within.holds_most()) {
    return fmt::format("One iteration gives threads nothing to share. Parallelise {}.",
                       inner_loops_in_words(verdicts, within));
  }
  const graph::Loop& loop = verdicts.run().program().loop(id);
  if (verdicts.run().program().function(loop.function).loops[loop.index].has_fixed_count)
    return "No input gives it a second iteration, so leave it serial.";
  return "If some input gives it several iterations, profile that one. Otherwise leave it serial.";
}

}  // namespace tbda::report
