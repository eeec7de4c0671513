#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "analyzer/limit/limit_report.h"
#include "analyzer/render/table.h"
#include "analyzer/render/text.h"
#include "analyzer/verdicts/advice.h"

namespace tbda::report {
namespace {

using graph::LoopId;
using limit::core_counts;
using limit::Model;
using limit::Study;

std::string times(double speedup) {
  return speedup < 100 ? fmt::format("{:.2f}", speedup) : grouped(std::llround(speedup));
}

template <class Cell>
Table::Row with_cores(Table::Row row, Cell cell) {
  for (std::size_t cores = 0; cores < core_counts.size(); ++cores) row.push_back(cell(cores));
  return row;
}

std::string heading(std::size_t cores) {
  return core_counts[cores] == limit::unlimited ? "UNLIMITED" : std::to_string(core_counts[cores]);
}

std::string loops_in_words(const limit::Outcome& outcome) {
  return shortened(fmt::to_string(fmt::join(outcome.loops, " ")), 36);
}

void write_program(const Study& study, std::ostream& out) {
  Table::Row head = with_cores({"MODEL"}, heading);
  head.push_back(fmt::format("LOOPS CHOSEN FOR {}", study.settings().cores));
  Table table("<>>>>>><", head);
  for (const Model model : limit::models) {
    Table::Row row = with_cores({std::string(name_of(model))}, [&](std::size_t cores) {
      return times(study.program(model, cores).speedup);
    });
    row.push_back(loops_in_words(study.program(model, limit::Times::chosen_cores)));
    table.add(row);
  }
  table.write(out << "Speedup of the program, by cores\n", "  ");
}

void write_reaches(const Study& study, const parallelize::Reaches& reaches, std::ostream& out) {
  Table table("<>>><", {"PATCH", "SPEEDUP", "OF THE BOUND", "PREDICTED", "LOOPS"});
  const auto add = [&](const std::string& name, const parallelize::Reach& reach) {
    table.add({name, times(reach.outcome.speedup), percent(reach.share_of_bound),
               times(reach.predicted_speedup), loops_in_words(reach.outcome)});
  };
  add("default", reaches.by_default);
  add("--observed", reaches.with_observed);
  out << fmt::format("\nWhat `tbda parallelize` reaches (doacross on {})\n",
                     counted(study.settings().cores, "core"));
  table.write(out, "  ");
}

void write_loops(const Study& study, const graph::Scope& scope, std::size_t top,
                 std::ostream& out) {
  const analysis::Verdicts& verdicts = study.verdicts();
  std::vector<LoopId> loops;
  for (const auto& [id, tally] : study.loops()) {
    if (scope.lists(id)) loops.push_back(id);
  }
  std::ranges::stable_sort(loops, std::greater(),
                           [&](LoopId id) { return verdicts.work_share(id); });
  loops.resize(std::min(loops.size(), top));
  Table table(">><<>>>>>>", with_cores({"LOOP", "WORK", "WHERE", "MODEL"}, heading));
  for (const LoopId id : loops) {
    Table::Row start{std::to_string(id), percent(verdicts.work_share(id)),
                     file_and_line(verdicts.run().program().loop(id).position)};
    // DOALL tells all about a loop without conflicts, and nothing about one with some.
    const std::vector<Model> models = verdicts[id].conflicts.empty()
                                          ? std::vector{Model::doall}
                                          : std::vector{Model::doacross, Model::tls};
    for (const Model model : models) {
      start.emplace_back(name_of(model));
      table.add(
          with_cores(start, [&](auto cores) { return times(study.speedup(id, model, cores)); }));
      start = Table::Row(3);
    }
  }
  if (!loops.empty()) table.write(out << "\nSpeedup of each loop\n", "  ");
}

void write_removals(const Study& study, const graph::Scope& scope, std::size_t top,
                    std::ostream& out) {
  std::vector<limit::Removal> removals = study.removals();
  std::erase_if(removals,
                [&](const limit::Removal& removal) { return !scope.lists(removal.loop); });
  removals.resize(std::min(removals.size(), top));
  if (removals.empty()) return;
  Table table("><<<>>>", {"LOOP", "CONFLICT", "FROM", "TO", "PROBABILITY", "LOOP", "PROGRAM"});
  for (const limit::Removal& removal : removals) {
    const analysis::Conflict& conflict = removal.hazard->first();
    const format::Edge* edge = conflict.edge;
    table.add({std::to_string(removal.loop), shortened(in_words(conflict), 36),
               edge ? file_and_line(study.verdicts().run().access(edge->source).position) : "",
               file_and_line(conflict.position), percent(removal.hazard->probability),
               times(removal.loop_speedup), times(removal.program_speedup)});
  }
  out << fmt::format("\nSpeedup without one conflict (doacross on {})\n",
                     counted(study.settings().cores, "core"));
  table.write(out, "  ");
}

void write_thresholds(const Study& study, std::ostream& out) {
  Table::Row head{"PROBABILITY UP TO"};
  Table::Row row{"program"};
  for (std::size_t at = 0; at < limit::thresholds.size(); ++at) {
    head.push_back(fmt::format("{:g}%", 100 * limit::thresholds[at]));
    row.push_back(times(study.program_without_rare_hazards(at).speedup));
  }
  Table table("<" + std::string(limit::thresholds.size(), '>'), head);
  table.add(row);
  out << fmt::format("\nSpeedup with rare conflicts speculated away (doacross on {})\n",
                     counted(study.settings().cores, "core"));
  table.write(out, "  ");
}

}  // namespace

void write_limit_text(const Study& study, const parallelize::Reaches& reaches,
                      const graph::Scope& scope, std::size_t top, std::ostream& out) {
  write_program(study, out);
  write_reaches(study, reaches, out);
  write_loops(study, scope, top, out);
  write_removals(study, scope, top, out);
  write_thresholds(study, out);
  if (study.has_positions()) return;
  out << "\nEstimated from the mean and the longest iteration, with evenly spread conflicts.\n"
         "For their real positions, give a trace from `tbda run --trace`.\n";
}

}  // namespace tbda::report
