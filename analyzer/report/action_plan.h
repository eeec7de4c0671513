// What to do first, as plain data: the one ranking with which each format of a report opens.
//
// The planner of `tbda parallelize` chooses the loops that get directives, and predicts the gains.
// To those come the loops that would gain most if something that holds them back were removed.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analyzer/patch/machine.h"
#include "analyzer/patch/source_text.h"
#include "analyzer/verdicts/verdicts.h"

namespace tbda::report {

enum class StepKind : std::uint8_t {
  ready,    // `tbda parallelize` writes its directive, which is right for every input
  review,   // it does so with `--observed`, and a person must check the assumptions
  blocked,  // the loop must change first
  last = blocked,
};

/// The lines of one file that a step's patch adds, removes or stands before.
struct FileChange {
  std::string file;  // relative, if it is within the current folder
  std::vector<parallelize::PatchLine> lines;
};

struct Step {
  graph::LoopId loop = 0;
  StepKind kind = StepKind::ready;
  double saving = 0;  // a share of the serial program's time; of a blocked step, a bound
  std::optional<openmp::Directive> directive = {};  // unless it is blocked
  std::vector<FileChange> changes = {};             // see `add_changes`
};

struct ActionPlan {
  std::uint32_t cores = 0;
  std::vector<Step> steps = {};                        // the greatest saving first
  double speedup = 1;                                  // of the whole program, with the ready steps
  std::optional<double> reviewed_speedup = {};         // with those to review too, if there are any
  std::vector<graph::LoopId> threaded = {};            // by the ready steps; ascending
  bool has_given = false;                              // some of those have a directive already
  std::map<graph::LoopId, std::string> declined = {};  // why a hot parallel loop is no step

  /// From 1. The instances of a template share their step.
  std::optional<std::size_t> number_of(const graph::Program& program, graph::LoopId id) const;
  std::size_t count(StepKind kind) const;
};

/// From the profile alone.
ActionPlan make_action_plan(const analysis::Verdicts& verdicts,
                            std::uint32_t cores = parallelize::Machine().cores);

/// Gives each step that needs more than its directive the lines of its patch, if the source is
/// still as it was compiled.
void add_changes(const analysis::Verdicts& verdicts, const std::string& source_folder,
                 ActionPlan& plan);

/// The steps among these loops in their order, and then the others by their work.
std::vector<graph::LoopId> in_order_of(const ActionPlan& plan, const analysis::Verdicts& verdicts,
                                       std::vector<graph::LoopId> loops);

std::string_view name_of(StepKind kind);

}  // namespace tbda::report
