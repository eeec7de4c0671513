#include "gcc-plugin/analysis/model/model.h"

#include "gcc-plugin/analysis/model/blocks.h"
#include "gcc-plugin/analysis/model/gcc_pairs.h"

namespace tbda::plugin {
namespace {

/// Copies into the notes only those expressions and parameters that something there names.
class Exporter {
 public:
  Exporter(const Algebra& algebra, const Parameters& parameters, format::Region& region,
           HookPlan& plan)
      : algebra_(algebra), parameters_(parameters), region_(region), plan_(plan) {}

  void export_all() {
    for (format::Block& block : region_.blocks) {
      for (format::Branch& branch : block.branches) export_value(branch.condition);
      for (format::Access& access : block.accesses) {
        for (Value& row : access.row) export_value(row);
        export_value(access.offset);
        export_value(access.size);
      }
    }
    for (format::Array& array : region_.arrays) {
      // The address of a variable is no evidence of anything unless a pointer may reach it.
      const bool is_evidence = array.base != none && !array.overlaps.empty();
      array.base = is_evidence ? export_parameter(array.base) : none;
    }
  }

 private:
  Index export_parameter(Value parameter) {
    const auto [found, is_new] = numbers_.try_emplace(parameter, region_.parameters.size());
    if (is_new) {
      region_.parameters.push_back(parameters_.note(parameter));
      parameters_.emit(parameter, found->second, plan_);
    }
    return found->second;
  }

  void export_value(Value& value) {
    if (!expressions_.contains(value)) {
      format::Expression expression = algebra_[value];
      for (Value& operand : expression.operands) export_value(operand);
      if (expression.op == Opcode::parameter) expression.value = export_parameter(value);
      expressions_[value] = region_.expressions.size();
      region_.expressions.push_back(std::move(expression));
    }
    value = expressions_[value];
  }

  const Algebra& algebra_;
  const Parameters& parameters_;
  format::Region& region_;
  HookPlan& plan_;
  std::map<Value, Index> expressions_;
  std::map<Value, Index> numbers_;  // of the parameters
};

format::Region model_region(const Extent& extent, const Operations& operations, HookPlan& plan) {
  Algebra algebra;
  Parameters parameters(extent, algebra);
  Values values(extent, operations, algebra, parameters);
  Accesses accesses(algebra, parameters, values);

  format::Region region;
  region.blocks = describe_blocks(extent, operations, algebra, values, accesses);
  region.arrays = accesses.arrays();
  Exporter(algebra, parameters, region, plan).export_all();
  return region;
}

}  // namespace

format::Model model_function(const LoopTree& loops, const Operations& operations, Places& places,
                             HookPlan& plan) {
  format::Model model;
  if (loops.loops().empty()) return model;
  const Regions regions = find_regions(loops, operations);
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
