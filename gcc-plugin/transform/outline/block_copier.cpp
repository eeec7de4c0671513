#include "gcc-plugin/transform/outline/block_copier.h"

namespace tbda::plugin::outline {
namespace {

/// Points the cases that lead to a block of the original function to `landing`.
void redirect_cases(gswitch* copy, basic_block original, basic_block landing) {
  for (auto at = gsi_start_bb(original); !gsi_end_p(at); gsi_next(&at)) {
    auto* label = dyn_cast<glabel*>(gsi_stmt(at));
    for (unsigned i = 0; label != nullptr && i < gimple_switch_num_labels(copy); ++i) {
      tree& target = CASE_LABEL(gimple_switch_label(copy, i));
      if (target == gimple_label_label(label)) target = gimple_block_label(landing);
    }
  }
}

}  // namespace

gimple* blank_copy(gimple* statement) {
  gimple* copy = gimple_copy(statement);
  // An operand's location may name a scope of the original function.
  for (unsigned i = 0; i < gimple_num_ops(copy); ++i) {
    if (tree operand = gimple_op(copy, i))
      gimple_set_op(copy, i, unshare_expr_without_location(operand));
  }
  if (gimple_has_mem_ops(copy)) {
    gimple_set_vuse(copy, NULL_TREE);
    gimple_set_vdef(copy, NULL_TREE);
  }
  return copy;
}

void BlockCopier::copy_blocks(const Region& region, Twins& twins) {
  Builder& builder = twins.builder();
  for (basic_block block : region) starts_[block] = builder.new_block();
  builder.jump_to(starts_[region.front()]);

  std::unordered_set<basic_block> ahead(region.begin(), region.end());
  for (basic_block block : region) {
    builder.move_to(starts_[block]);
    bool is_loop_head = false;
    for (edge jump : block->preds) {
      is_loop_head |= ahead.contains(jump->src) && !diverted_.contains(jump);
    }
    if (block != region.front()) copy_phis(block, twins);
    if (is_loop_head) start_iteration();
    const auto forced = forced_.find(block);
    for (gimple* statement : effective_statements(block)) {
      if (forced == forced_.end() || !is_ctrl_stmt(statement)) copy_statement(statement);
    }
    if (forced != forced_.end()) {
      builder.jump_to(landing_for(forced->second, builder));
    } else {
      copy_edges(block, builder);
    }
    ahead.erase(block);
  }
  fill_phis(twins);
}

void BlockCopier::copy_phis(basic_block block, Twins& twins) {
  for (gphi* phi : phis_of(block)) {
    if (!is_wanted(phi)) continue;
    tree result = twins.translate(gimple_phi_result(phi));
    phis_.emplace_back(phi, create_phi_node(result, twins.builder().block()));
  }
}

/// Each edge has a block of its own, where the values that it hands to PHI nodes are computed.
basic_block BlockCopier::landing_for(edge jump, const Builder& builder) {
  basic_block landing = builder.new_block();
  Builder there(landing);
  if (const auto diverted = diverted_.find(jump); diverted != diverted_.end()) {
    there.jump_to(diverted->second);
  } else if (starts_.contains(jump->dest)) {
    landings_[jump] = there.jump_to(starts_[jump->dest]);
  } else {
    leave(there);
  }
  return landing;
}

void BlockCopier::copy_edges(basic_block block, const Builder& builder) {
  auto* choice = safe_dyn_cast<gswitch*>(last_statement(builder.block()));
  for (edge jump : block->succs) {
    if ((jump->flags & EDGE_EH) != 0) continue;
    if (jump->dest->index == EXIT_BLOCK) {
      make_single_succ_edge(builder.block(), EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
      continue;
    }
    const int kind = jump->flags & (EDGE_FALLTHRU | EDGE_TRUE_VALUE | EDGE_FALSE_VALUE);
    basic_block landing = landing_for(jump, builder);
    make_edge(builder.block(), landing, kind);
    if (choice != nullptr) redirect_cases(choice, jump->dest, landing);
  }
}

void BlockCopier::fill_phis(Twins& twins) {
  for (const auto& [original, copy] : phis_) {
    for (edge jump : gimple_bb(original)->preds) {
      if (!landings_.contains(jump)) continue;
      twins.builder().move_to(landings_[jump]->src);
      tree value = twins.translate(PHI_ARG_DEF_FROM_EDGE(original, jump));
      add_phi_arg(copy, value, landings_[jump], UNKNOWN_LOCATION);
    }
  }
}

}  // namespace tbda::plugin::outline
