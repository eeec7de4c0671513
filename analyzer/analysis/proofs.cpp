#include "analyzer/analysis/proofs.h"

#include <map>

#include "analyzer/analysis/in_parallel.h"
#include "polyhedral/proof/proof.h"

namespace tbda::analysis {

using format::Index;
using graph::LoopId;

std::vector<LoopId> prove_loops(const graph::Program& program, const std::vector<LoopId>& loops) {
  struct Task {
    Index function;
    Index region;
    std::set<Index> loops = {};
  };
  std::map<LoopId, int> missing;  // the copies that have no proof yet
  for (const LoopId id : loops) missing[id] = 0;
  std::vector<Task> tasks;
  for (const Index function : program.listed_functions()) {
    const format::Function& notes = program.function(function);
    const auto is_wanted = [&](Index loop) {
      return loop != format::none && missing.contains(program.loop_id(function, loop));
    };
    for (Index loop = 0; loop < notes.loops.size(); ++loop) {
      if (is_wanted(loop)) ++missing[program.loop_id(function, loop)];
    }
    for (Index region = 0; region < notes.model.regions.size(); ++region) {
      Task task{function, region};
      for (const format::Block& block : notes.model.regions[region].blocks) {
        if (is_wanted(block.loop)) task.loops.insert(block.loop);
      }
      if (!task.loops.empty()) tasks.push_back(std::move(task));
    }
  }

  in_parallel(tasks.size(), [&](std::size_t index) {
    Task& task = tasks[index];
    task.loops =
        polyhedral::prove_parallel(program.function(task.function), task.region, task.loops);
  });
  std::vector<LoopId> proved;
  for (const Task& task : tasks) {
    for (const Index loop : task.loops) {
      const LoopId id = program.loop_id(task.function, loop);
      if (--missing[id] == 0) proved.push_back(id);
    }
  }
  return proved;
}

}  // namespace tbda::analysis
