#include "analyzer/analysis/comparison.h"

#include <algorithm>
#include <array>

#include "analyzer/analysis/in_parallel.h"
#include "analyzer/analysis/observations.h"
#include "analyzer/graph/names.h"
#include "analyzer/progress/progress.h"
#include "polyhedral/cross_check/cross_check.h"

namespace tbda::analysis {
namespace {

using format::Index;
using format::none;
using polyhedral::Outcome;

using InFunction = std::pair<Index, Index>;  // a function, and something in it

class Comparer {
 public:
  Comparer(const graph::Run& run, const graph::View& view)
      : run_(run), profile_(run.profile()), loops_(static_loops(run, view)), kind_(view.kind) {}

  Comparison compare() {
    const std::vector<polyhedral::Observation> observations = observe_regions(run_, loops_);
    comparison_.regions.resize(observations.size());
    Progress progress("comparing", observations.size());
    in_parallel(observations.size(), [&](std::size_t index) {
      const polyhedral::Observation& observation = observations[index];
      polyhedral::Findings& findings = comparison_.regions[index];
      findings = polyhedral::cross_check(profile_.functions[observation.function], observation);
      std::erase_if(findings.edges, [&](const polyhedral::ComparedEdge& edge) {
        return !kind_.empty() && kind_ != graph::name_of(edge.name.kind);
      });
      progress.advance();
    });
    for (std::size_t index = 0; index < observations.size(); ++index) note_loops_of(index);
    describe_loops();
    for (const polyhedral::Findings& findings : comparison_.regions) add_to_totals(findings);
    return std::move(comparison_);
  }

 private:
  void note_loops_of(std::size_t index) {
    const polyhedral::Findings& findings = comparison_.regions[index];
    const format::Model& model = profile_.functions[findings.function].model;
    for (const format::Block& block : model.regions[findings.region].blocks) {
      regions_of_loops_[{findings.function, block.loop}] = index;
    }
  }

  LoopModel model_of(const graph::Loop& loop) const {
    LoopModel model{.id = loop.id, .region = {}, .obstacle = loop.position, .reason = {}};
    const format::Function& function = profile_.functions[loop.function];
    for (const format::Obstacle& obstacle : function.model.obstacles) {
      if (obstacle.loop != loop.index) continue;
      model.obstacle = graph::position_of(function, obstacle.location);
      model.reason = obstacle.reason;
    }
    const auto found = regions_of_loops_.find({loop.function, loop.index});
    if (found == regions_of_loops_.end()) return model;
    model.region = found->second;
    const polyhedral::Findings& findings = comparison_.regions[found->second];
    if (!findings.is_analysed) {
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
};

}  // namespace

Comparison compare(const graph::Run& run) { return compare(run, {}); }

Comparison compare(const graph::Run& run, const graph::View& view) {
  return Comparer(run, view).compare();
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
