#include "analyzer/compare/comparison.h"

#include <algorithm>
#include <array>

#include "analyzer/compare/observations.h"
#include "analyzer/compare/promises.h"
#include "analyzer/core/in_parallel.h"
#include "analyzer/core/loop_facts.h"
#include "analyzer/core/names.h"
#include "analyzer/core/progress.h"
#include "polyhedral/cross_check/cross_check.h"
#include "polyhedral/planner/estimate.h"

namespace tbda::analysis {
namespace {

using format::Index;
using format::none;
using polyhedral::Outcome;

using InFunction = std::pair<Index, Index>;  // a function, and something in it

/// The statement in a loop that the reason against its linked model starts from, or the loop.
format::Location blamed_location(const format::Function& function, Index loop,
                                 const std::string& reason) {
  const format::Links& links = function.loops[loop].openmp.links;
  for (const format::Barrier& barrier : links.barriers) {
    if (barrier.reason != reason) continue;
    if (barrier.call != none) return function.calls[barrier.call].place.location;
    if (barrier.reference != none) return function.references[barrier.reference].place.location;
  }
  for (const format::ModelledCall& modelled : links.calls) {
    const format::Call& call = function.calls[modelled.call];
    if ((reason + ",").starts_with("calls " + call.callee + ",") ||
        reason == "calls " + call.callee + " recursively")
      return call.place.location;
  }
  return function.loops[loop].location;
}

class Comparer {
 public:
  Comparer(const graph::Run& run, const graph::View& view, std::vector<graph::LoopId> loops)
      : run_(run), profile_(run.profile()), loops_(std::move(loops)), kind_(view.kind) {}

  Comparison compare() {
    const std::vector<polyhedral::Observation> observations = observe_regions(run_, loops_);
    for (std::size_t index = 0; index < observations.size(); ++index)
      note_loops_of(observations[index], index);
    const std::vector<InFunction> callers = loops_to_link();
    std::optional<LinkedComparer> linker;
    std::vector<std::set<Index>> restrictable;
    if (!callers.empty()) {
      linker.emplace(profile_);
      restrictable = find_restrictable_references(run_);
    }

    comparison_.regions.resize(observations.size());
    std::vector<LinkedFindings> linked(callers.size());
    Progress progress("comparing", observations.size() + callers.size());
    in_parallel(observations.size() + callers.size(), [&](std::size_t index) {
      if (index < observations.size()) {
        const polyhedral::Observation& observation = observations[index];
        comparison_.regions[index] = {
            polyhedral::cross_check(profile_.functions[observation.function], observation)};
      } else {
        const auto [function, loop] = callers[index - observations.size()];
        linked[index - observations.size()] =
            linker->compare(function, loop, restrictable[function]);
      }
      progress.advance();
    });
    for (std::size_t index = 0; index < callers.size(); ++index)
      add_linked(callers[index], std::move(linked[index]));

    describe_loops();
    for (polyhedral::Findings& findings : comparison_.regions) {
      std::erase_if(findings.edges, [&](const polyhedral::ComparedEdge& edge) {
        return !kind_.empty() && kind_ != graph::name_of(edge.name.kind);
      });
      add_to_totals(findings);
    }
    return std::move(comparison_);
  }

 private:
  void note_loops_of(const polyhedral::Observation& observation, std::size_t index) {
    const format::Model& model = profile_.functions[observation.function].model;
    for (const format::Block& block : model.regions[observation.region].blocks) {
      regions_of_loops_[{observation.function, block.loop}] = index;
    }
  }

  std::vector<InFunction> loops_to_link() const {
    std::vector<InFunction> found;
    for (const Index function : run_.program().listed_functions()) {
      const std::vector<format::Loop>& loops = profile_.functions[function].loops;
      for (Index loop = 0; loop < loops.size(); ++loop) {
        if (link::can_link(loops[loop]) && !regions_of_loops_.contains({function, loop}) &&
            std::ranges::binary_search(loops_, run_.program().loop_id(function, loop)))
          found.emplace_back(function, loop);
      }
    }
    return found;
  }

  void add_linked(InFunction loop, LinkedFindings linked) {
    if (!linked.notes) {
      unlinked_[loop] = std::move(linked.no_model);
      return;
    }
    regions_of_loops_[loop] = comparison_.regions.size();
    comparison_.regions.push_back({std::move(linked.findings), std::move(linked.notes)});
  }

  LoopModel model_of(const graph::Loop& loop) const {
    LoopModel model{.id = loop.id, .region = {}, .obstacle = loop.position, .reason = {}};
    const format::Function& function = profile_.functions[loop.function];
    for (const format::Obstacle& obstacle : function.model.obstacles) {
      if (obstacle.loop != loop.index) continue;
      model.obstacle = graph::position_of(function, obstacle.location);
      model.reason = obstacle.reason;
    }
    if (const auto reason = unlinked_.find({loop.function, loop.index});
        reason != unlinked_.end()) {
      model.reason = reason->second;
      model.obstacle =
          graph::position_of(function, blamed_location(function, loop.index, model.reason));
    }
    const auto found = regions_of_loops_.find({loop.function, loop.index});
    if (found == regions_of_loops_.end()) return model;
    model.region = found->second;
    const polyhedral::Findings& findings = comparison_.regions[found->second];
    if (!findings.is_analysed) {
      model.obstacle = loop.position;
      model.reason = findings.is_out_of_time
                         ? "was not analysed, as isl ran out of time on its region"
                         : "was not analysed, as its region takes isl more than its budget";
    } else {
      model.kind =
          findings.affine_loops.contains(loop.index) ? ModelKind::scop : ModelKind::approximate;
    }
    return model;
  }

  void describe_loops() {
    std::map<graph::LoopId, std::uint64_t> work;
    for (Index context = 0; context < profile_.contexts.size(); ++context) {
      if (const auto loop = run_.loop_at(context)) work[*loop] += run_.context(context).work;
    }
    for (const graph::LoopId id : loops_) {
      LoopModel& model = comparison_.loops.emplace_back(model_of(run_.program().loop(id)));
      model.work = work[id];
      ++comparison_.totals.loops[model.kind];
    }
  }

  static void add(CheckTotals& totals, Outcome outcome) {
    ++(outcome == Outcome::holds   ? totals.agreeing
       : outcome == Outcome::fails ? totals.disagreeing
                                   : totals.not_checked);
  }

  void add_to_totals(const polyhedral::Findings& findings) {
    ComparisonTotals& totals = comparison_.totals;
    if (!findings.is_analysed) ++totals.regions_not_analysed;
    for (const polyhedral::ComparedEdge& edge : findings.edges) {
      ++totals.edges[edge.status];
      if (edge.reason) ++totals.reasons[*edge.reason];
      if (edge.is_exact && findings.run != nullptr) add(totals.counts, edge.count_check);
      if (edge.status == polyhedral::Status::exercised) add(totals.distances, edge.distance_check);
      if (edge.disagrees()) ++totals.disagreements;
    }
    if (findings.run == nullptr) return;
    totals.gcc_refuted += findings.gcc.refuted.size();
    totals.gcc_never_seen += findings.gcc.never_seen;
    totals.gcc_seen += findings.gcc.seen;
  }

  const graph::Run& run_;
  const format::Profile& profile_;
  std::vector<graph::LoopId> loops_;
  std::string kind_;
  Comparison comparison_;
  std::map<InFunction, std::size_t> regions_of_loops_;
  std::map<InFunction, std::string> unlinked_;  // why a loop with calls has no model
};

}  // namespace

Comparison compare(const graph::Run& run) { return compare(run, {}); }

Comparison compare(const graph::Run& run, const graph::View& view) {
  return compare(run, view, static_loops(run, view));
}

Comparison compare(const graph::Run& run, const graph::View& view,
                   std::vector<graph::LoopId> loops) {
  return Comparer(run, view, std::move(loops)).compare();
}

void estimate_gains(const graph::Run& run, Comparison& comparison) {
  constexpr double hot_share = 0.02;
  const graph::LoopTable facts(run);
  std::set<std::size_t> hot;
  for (const LoopModel& loop : comparison.loops) {
    if (loop.kind == ModelKind::scop && loop.work > hot_share * run.profile().work &&
        facts[loop.id].own_work < facts[loop.id].work && !comparison.regions[*loop.region].linked)
      hot.insert(*loop.region);
  }
  for (const std::size_t index : hot) {
    ComparedRegion& region = comparison.regions[index];
    const format::Function& function = run.program().function(region.function);
    std::vector<double> iterations;
    for (Index loop = 0; loop < function.loops.size(); ++loop) {
      const graph::LoopFacts& seen = facts[run.program().loop_id(region.function, loop)];
      iterations.push_back(1.0 * seen.iterations / std::max<std::uint64_t>(seen.invocations, 1));
    }
    for (const format::RegionRun& seen : run.profile().region_runs) {
      if (seen.function == region.function && seen.region == region.region)
        region.expected_gain = polyhedral::planner::estimate_gain(function, seen, iterations);
    }
  }
}

graph::Position region_position(const format::Function& function, Index region) {
  const Index first_loop = function.model.regions[region].blocks[0].loop;
  return graph::position_of(function, function.loops[first_loop].location);
}

std::string_view name_of(ModelKind kind) {
  return std::array{"scop", "approximate", "none"}[static_cast<int>(kind)];
}

std::string_view name_of(polyhedral::Status status) {
  return std::array{"exercised", "never-exercised", "unpredicted"}[static_cast<int>(status)];
}

std::string_view name_of(polyhedral::Reason reason) {
  return std::array{"may-alias", "parameters", "guard", "non-affine",
                    "not-run"}[static_cast<int>(reason)];
}

std::string_view name_of(Outcome outcome) {
  return std::array{"holds", "fails", "not-checked"}[static_cast<int>(outcome)];
}

std::string_view name_of(const format::GccPair* pair) {
  if (pair == nullptr) return "not-analysed";
  return std::array{"independent", "distance", "unknown"}[static_cast<int>(pair->answer)];
}

}  // namespace tbda::analysis
