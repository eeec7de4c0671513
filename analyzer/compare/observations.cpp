#include "analyzer/compare/observations.h"

#include <algorithm>
#include <map>

#include "analyzer/compare/promises.h"

namespace tbda::analysis {
namespace {

using format::Index;
using format::none;

class Observer {
 public:
  explicit Observer(const graph::Run& run) : run_(run), profile_(run.profile()) {}

  std::vector<polyhedral::Observation> observe(const std::vector<graph::LoopId>& loops) && {
    for (const Index function : run_.program().listed_functions()) add_regions(function, loops);
    observe_executions();
    observe_edges();
    const std::vector<std::set<Index>> restrictable = find_restrictable_references(run_);
    for (polyhedral::Observation& observation : observations_) {
      observation.restrictable = restrictable[observation.function];
    }
    return std::move(observations_);
  }

 private:
  using InFunction = std::pair<Index, Index>;  // a function, and something in it

  void add_regions(Index function, const std::vector<graph::LoopId>& loops) {
    const std::vector<format::Region>& regions = profile_.functions[function].model.regions;
    for (Index region = 0; region < regions.size(); ++region) {
      const auto is_chosen = [&](const format::Block& block) {
        return block.loop != none &&
               std::ranges::binary_search(loops, run_.program().loop_id(function, block.loop));
      };
      if (std::ranges::none_of(regions[region].blocks, is_chosen)) continue;
      regions_[{function, region}] = observations_.size();
      for (const format::Block& block : regions[region].blocks) {
        for (const format::Access& access : block.accesses) {
          regions_of_references_[{function, access.reference}] = observations_.size();
        }
      }
      polyhedral::Observation& observation = observations_.emplace_back();
      observation.function = function;
      observation.region = region;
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

  const graph::Run& run_;
  const format::Profile& profile_;
  std::vector<polyhedral::Observation> observations_;
  std::map<InFunction, std::size_t> regions_;
  std::map<InFunction, std::size_t> regions_of_references_;
};

}  // namespace

std::vector<graph::LoopId> static_loops(const graph::Run& run, graph::View view) {
  view.kind.clear();
  return graph::Scope(run, view).loops();
}

std::vector<polyhedral::Observation> observe_regions(const graph::Run& run,
                                                     const std::vector<graph::LoopId>& loops) {
  return Observer(run).observe(loops);
}

}  // namespace tbda::analysis
