#include "analyzer/compare/scops.h"

#include "analyzer/compare/observations.h"
#include "analyzer/core/in_parallel.h"
#include "analyzer/core/names.h"

namespace tbda::analysis {

Scops describe_scops(const graph::Run& run, const graph::View& view, bool reschedules) {
  const std::vector<polyhedral::Observation> observations =
      observe_regions(run, static_loops(run, view));
  Scops scops(observations.size());
  in_parallel(scops.size(), [&](std::size_t index) {
    const polyhedral::Observation& observation = observations[index];
    scops[index] = polyhedral::describe(run.program().function(observation.function), observation,
                                        reschedules);
    std::erase_if(scops[index].dependences, [&](const polyhedral::DescribedDependence& edge) {
      return !view.kind.empty() && view.kind != graph::name_of(edge.name.kind);
    });
  });
  return scops;
}

}  // namespace tbda::analysis
