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

std::vector<gimple*> find_marks() {
  std::vector<gimple*> marks = all_statements();
  std::erase_if(marks, [](gimple* statement) { return !marked_variables(statement); });
  return marks;
}

std::optional<Obstacle> find_obstacle_in(class loop* loop, location_t location) {
  if (loop_outer(loop) == nullptr) return Obstacle{location, "never repeats"};
  if (cfun->calls_setjmp || cfun->has_nonlocal_label || bb_has_abnormal_pred(loop->header)) {
    return Obstacle{location, "is in a function that a long jump may enter"};
  }
  return find_obstacle(region_of(loop));
}

std::optional<SpeculativeLoop> prepare(gimple* mark) {
  class loop* loop = gimple_bb(mark)->loop_father;
  const location_t location = gimple_location(mark);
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
  Copies copies(marked_variables(mark).value_or(std::vector<std::string>{}));
  tree body = build_body(loop, region, state, copies);
  return SpeculativeLoop{loop->header, location, std::move(state), body, copies.sites().letters()};
}

std::vector<SpeculativeLoop> prepare_loops() {
  loop_optimizer_init(LOOPS_NORMAL);
  std::vector<SpeculativeLoop> loops;
  std::set<class loop*> seen;
  for (gimple* mark : find_marks()) {
    if (!seen.insert(gimple_bb(mark)->loop_father).second) continue;
    if (std::optional<SpeculativeLoop> loop = prepare(mark)) loops.push_back(std::move(*loop));
  }
  return loops;
}

void transform(const std::vector<SpeculativeLoop>& loops) {
  for (gimple* mark : find_marks()) {
    gimple_stmt_iterator at = gsi_for_stmt(mark);
    unlink_stmt_vdef(mark);
    gsi_remove(&at, true);
    release_defs(mark);
  }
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

  // All copies are made first, since one marked loop may hold or call another.
  std::vector<std::pair<cgraph_node*, std::vector<SpeculativeLoop>>> marked;
  for (cgraph_node* function : functions) {
    const InFunction scope(function);
    if (!find_marks().empty()) marked.emplace_back(function, prepare_loops());
  }
  for (const auto& [function, loops] : marked) {
    const InFunction scope(function);
    transform(loops);
  }
  symtab->process_new_functions();
}

}  // namespace tbda::plugin::speculation
