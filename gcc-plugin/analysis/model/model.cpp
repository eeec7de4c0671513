#include "gcc-plugin/analysis/model/model.h"

#include "gcc-plugin/analysis/model/blocks.h"
#include "gcc-plugin/analysis/model/gcc_pairs.h"

namespace tbda::plugin {
namespace {

format::Region model_region(const Extent& extent, const Operations& operations, HookPlan& plan) {
  Algebra algebra;
  Parameters parameters(extent, algebra);
  Values values(extent, operations, algebra, parameters);
  Accesses accesses(algebra, parameters, values);

  format::Region region;
  region.blocks = describe_blocks(extent, operations, algebra, values, accesses);
  region.arrays = accesses.arrays();
  Exporter exporter(algebra, std::bind_front(&Parameters::note, &parameters), region);
  exporter.export_blocks();
  for (format::Array& array : region.arrays) {
    // The address of a variable is no evidence of anything unless a pointer may reach it.
    const bool is_evidence = array.base != none && !array.overlaps.empty();
    array.base = is_evidence ? exporter.export_parameter(array.base) : none;
  }
  for (Index number = 0; const Value parameter : exporter.parameters()) {
    parameters.emit(parameter, number++, plan);
  }
  return region;
}

}  // namespace

format::Model model_function(const LoopTree& loops, const Operations& operations,
                             const Regions& regions, Places& places, HookPlan& plan) {
  format::Model model;
  for (const auto& [loop, obstacle] : regions.obstacles) {
    const bool is_placed = obstacle.statement != nullptr && gimple_has_location(obstacle.statement);
    const location_t location =
        is_placed ? gimple_location(obstacle.statement) : loops[loop].location;
    model.obstacles.push_back({loop, places.location(location), obstacle.reason});
  }
  for (const Extent& extent : regions.extents) {
    plan.on_edge(extent.entry(), event(abi::Op::region, model.regions.size()));
    model.regions.push_back(model_region(extent, operations, plan));
  }
  ask_gcc(regions.extents, operations, model);
  return model;
}

}  // namespace tbda::plugin
