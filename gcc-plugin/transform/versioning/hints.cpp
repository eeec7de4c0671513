#include "gcc-plugin/transform/versioning/hints.h"

namespace tbda::plugin::feedback {
namespace {

bool drop_if_hint(edge exit) {
  auto* branch = safe_dyn_cast<gcond*>(last_statement(exit->src));
  if (branch == nullptr || !gimple_seq_unreachable_p(bb_seq(exit->dest))) return false;
  if ((exit->flags & EDGE_TRUE_VALUE) != 0) {
    gimple_cond_make_false(branch);
  } else {
    gimple_cond_make_true(branch);
  }
  update_stmt(branch);
  return true;
}

}  // namespace

void drop_hints(Evidence& evidence) {
  if (number_of_loops(cfun) <= 1 || !evidence.is_current(main_input_filename)) return;
  bool has_changed = false;
  loop_optimizer_init(AVOID_CFG_MODIFICATIONS);
  for (class loop* loop : innermost_loops()) {
    if (get_virtual_phi(loop->header) == nullptr) continue;
    for (edge exit : get_loop_exit_edges(loop)) has_changed |= drop_if_hint(exit);
  }
  loop_optimizer_finalize();
  if (!has_changed) return;
  cleanup_tree_cfg();
  update_ssa(TODO_update_ssa);
}

}  // namespace tbda::plugin::feedback
