#include "analyzer/analysis/comparison.h"

#include <algorithm>
#include <array>

#include "analyzer/analysis/in_parallel.h"
#include "analyzer/graph/names.h"
#include "analyzer/progress/progress.h"
#include "polyhedral/cross_check.h"

namespace tbda::analysis {
namespace {

using format::Index;
using format::none;
using polyhedral::Outcome;

using InFunction = std::pair<Index, Index>;  // a function, and something in it

class Comparer {
 public:
  Comparer(const graph::Run& run, std::vector<graph::LoopId> loops, std::string kind)
      : run_(run), profile_(run.profile()), loops_(std::move(loops)), kind_(std::move(kind)) {
    for (const Index function : run.program().listed_functions()) add_regions(function);
    observations_.resize(comparison_.regions.size());
    observe_executions();
    observe_edges();
  }

  Comparison compare() {
    Progress progress("comparing", observations_.size());
    in_parallel(observations_.size(), [&](std::size_t index) {
      polyhedral::Findings& findings = comparison_.regions[index];
      polyhedral::cross_check(profile_.functions[findings.function], observations_[index],
                              findings);
      std::erase_if(findings.edges, [&](const polyhedral::ComparedEdge& edge) {
        return !kind_.empty() && kind_ != graph::name_of(edge.name.kind);
      });
      progress.advance();
    });
    describe_loops();
    for (const polyhedral::Findings& findings : comparison_.regions) add_to_totals(findings);
    return std::move(comparison_);
  }

 private:
  void add_regions(Index function) {
    const std::vector<format::Region>& regions = profile_.functions[function].model.regions;
    for (Index region = 0; region < regions.size(); ++region) {
      const auto is_chosen = [&](const format::Block& block) {
        return block.loop != none &&
               std::ranges::binary_search(loops_, run_.program().loop_id(function, block.loop));
      };
      if (std::ranges::none_of(regions[region].blocks, is_chosen)) continue;
      const std::size_t number = regions_[{function, region}] = comparison_.regions.size();
      comparison_.regions.push_back({function, region});
      for (const format::Block& block : regions[region].blocks) {
        regions_of_loops_[{function, block.loop}] = number;
        for (const format::Access& access : block.accesses) {
          regions_of_references_[{function, access.reference}] = number;
        }
      }
    }
  }

  polyhedral::Observation* observation_of(const format::Site& site) {
    const auto found =
        regions_of_references_.find({run_.context(site.context).function, site.reference});
    return found != regions_of_references_.end() ? &observations_[found->second] : nullptr;
  }

  void observe_executions() {
    for (const format::RegionRun& region_run : profile_.region_runs) {
      const auto found = regions_.find({region_run.function, region_run.region});
      if (found == regions_.end()) continue;
      observations_[found->second].run = &region_run;
      observations_[found->second].is_partial = !profile_.gaps.empty();
    }
    for (const format::Site& site : profile_.sites) {
      if (auto* observation = observation_of(site)) {
        observation->executions[site.reference] += site.executions;
      }
    }
  }

  void observe_edges() {
    for (const format::Edge& edge : profile_.edges) {
      const format::Site& source = profile_.sites[edge.source];
      const format::Site& sink = profile_.sites[edge.sink];
      polyhedral::Observation* observation = edge.region_count > 0 ? observation_of(sink) : nullptr;
      if (observation == nullptr || observation != observation_of(source)) continue;
      const Index carrier = edge.carrier != none ? run_.context(edge.carrier).loop : none;
      observation->edges[{sink.reference, source.reference, edge.kind, carrier}].push_back(&edge);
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
      model.reason = "was not analysed, as its region takes isl more than its budget";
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
  std::vector<polyhedral::Observation> observations_;  // by region, as in the comparison
  std::map<InFunction, std::size_t> regions_;
  std::map<InFunction, std::size_t> regions_of_loops_;
  std::map<InFunction, std::size_t> regions_of_references_;
};

}  // namespace

Comparison compare(const graph::Run& run) { return compare(run, {}); }

Comparison compare(const graph::Run& run, const graph::View& view) {
  // A loop may have static edges of a kind that it never showed.
  graph::View places = view;
  places.kind.clear();
  return Comparer(run, graph::Scope(run, places).loops(), view.kind).compare();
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
