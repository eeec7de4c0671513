#include "gcc-plugin/transform/speculation/speculate.h"

#include "gcc-plugin/transform/speculation/body.h"
#include "gcc-plugin/transform/speculation/dispatch.h"
#include "gcc-plugin/transform/speculation/marks.h"

namespace tbda::plugin::speculation {
namespace {

using outline::find_obstacle;
using outline::find_state;
using outline::LoopState;
using outline::Obstacle;
using outline::Region;
using outline::region_of;

struct MarkedLoop {
  class loop* loop;
  location_t location;
  std::vector<std::string> variables;
};

/// Removes the marks from the current function. If it had any, its loops stay initialised.
std::vector<MarkedLoop> take_marks() {
  std::vector<gimple*> marks = all_statements();
  std::erase_if(marks, [](gimple* statement) { return !marked_variables(statement); });
  if (marks.empty()) return {};
  loop_optimizer_init(LOOPS_NORMAL);
  std::vector<MarkedLoop> loops;
  for (gimple* mark : marks) {
    class loop* loop = gimple_bb(mark)->loop_father;
    if (std::ranges::count(loops, loop, &MarkedLoop::loop) == 0)
      loops.push_back({loop, gimple_location(mark), *marked_variables(mark)});
    gimple_stmt_iterator at = gsi_for_stmt(mark);
    unlink_stmt_vdef(mark);
    gsi_remove(&at, true);
    release_defs(mark);
  }
  cgraph_edge::rebuild_edges();
  return loops;
}

std::optional<Obstacle> find_obstacle_in(class loop* loop, location_t location) {
  if (loop_outer(loop) == nullptr) return Obstacle{location, "never repeats"};
  if (cfun->calls_setjmp || cfun->has_nonlocal_label || bb_has_abnormal_pred(loop->header)) {
    return Obstacle{location, "is in a function that a long jump may enter"};
  }
  return find_obstacle(region_of(loop));
}

std::optional<SpeculativeLoop> prepare(const MarkedLoop& marked) {
  const auto& [loop, location, variables] = marked;
  if (const std::optional<Obstacle> obstacle = find_obstacle_in(loop, location)) {
    const auto_diagnostic_group group;
    if (warning_at(location, 0, "the loop stays serial, because it %s", obstacle->reason.c_str()) &&
        obstacle->location != location && obstacle->location != UNKNOWN_LOCATION) {
      inform(obstacle->location, "here");
    }
    return std::nullopt;
  }
  const Region region = region_of(loop);
  scev_initialize();
  LoopState state = find_state(loop, region);
  scev_finalize();
  Copies copies(variables);
  tree body = build_body(loop, region, state, copies);
  return SpeculativeLoop{loop->header, location, std::move(state), body, copies.sites().letters()};
}

std::vector<SpeculativeLoop> prepare_loops(const std::vector<MarkedLoop>& marked) {
  calculate_dominance_info(CDI_DOMINATORS);
  std::vector<SpeculativeLoop> loops;
  for (const MarkedLoop& one : marked) {
    if (std::optional<SpeculativeLoop> loop = prepare(one)) loops.push_back(std::move(*loop));
  }
  return loops;
}

void transform(const std::vector<SpeculativeLoop>& loops) {
  std::ranges::for_each(loops, add_dispatch);
  // More variables escape than the early passes found.
  pt_solution_reset(&cfun->gimple_df->escaped);
  mark_virtual_operands_for_renaming(cfun);
  update_ssa(TODO_update_ssa_only_virtuals);
  loop_optimizer_finalize();
  cgraph_edge::rebuild_edges();
}

}  // namespace

void speculate_unit() {
  std::vector<cgraph_node*> functions;
  cgraph_node* node = nullptr;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) functions.push_back(node);

  // One marked loop may hold or call another. So all marks go before any copy is made, and all
  // copies are made before any loop changes.
  std::vector<std::pair<cgraph_node*, std::vector<MarkedLoop>>> marked;
  for (cgraph_node* function : functions) {
    const InFunction scope(function);
    if (std::vector<MarkedLoop> loops = take_marks(); !loops.empty())
      marked.emplace_back(function, std::move(loops));
  }
  std::vector<std::pair<cgraph_node*, std::vector<SpeculativeLoop>>> prepared;
  for (const auto& [function, loops] : marked) {
    const InFunction scope(function);
    prepared.emplace_back(function, prepare_loops(loops));
  }
  for (const auto& [function, loops] : prepared) {
    const InFunction scope(function);
    transform(loops);
  }
  symtab->process_new_functions();
}

}  // namespace tbda::plugin::speculation
