#include "gcc-plugin/instrument/teams/parallel_region.h"

#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/frontend/directives/placeholders.h"
#include "gcc-plugin/instrument/teams/calls.h"
#include "gcc-plugin/transform/builder.h"

namespace tbda::plugin::teams {
namespace {

bool is_memory_local(tree node) {
  return (VAR_P(node) || TREE_CODE(node) == PARM_DECL || TREE_CODE(node) == RESULT_DECL) &&
         !is_global_var(node) && !is_gimple_reg(node);
}

/// Calls `visit(node)` for each part of the operands, and goes below it if that returns true.
void for_each_part(gimple* statement, std::function<bool(tree&)> visit) {
  const auto call_back = [](tree* node, int* goes_below, void* given) -> tree {
    if (TYPE_P(*node) || !(*static_cast<decltype(visit)*>(given))(*node)) *goes_below = 0;
    return NULL_TREE;
  };
  if (auto* phi = dyn_cast<gphi*>(statement)) {
    for (unsigned at = 0; at < gimple_phi_num_args(phi); ++at) {
      tree argument = gimple_phi_arg_def(phi, at);
      walk_tree(&argument, call_back, &visit, nullptr);
      if (argument != gimple_phi_arg_def(phi, at)) SET_PHI_ARG_DEF(phi, at, argument);
    }
    return;
  }
  for (unsigned at = 0; at < gimple_num_ops(statement); ++at)
    walk_tree(gimple_op_ptr(statement, at), call_back, &visit, nullptr);
}

std::vector<gimple*> statements_and_phis_of(basic_block block) {
  const std::vector<gphi*> phis = phis_of(block);
  std::vector<gimple*> all = statements_of(block);
  all.insert(all.begin(), phis.begin(), phis.end());
  return all;
}

/// Those that lie after the fork and before the join, on any path.
std::unordered_set<gimple*> statements_between(gimple* fork, gimple* join) {
  std::unordered_set<gimple*> found;
  std::unordered_set<basic_block> seen;
  std::vector<gimple_stmt_iterator> pending{gsi_for_stmt(fork)};
  for (gsi_next(&pending[0]); !pending.empty();) {
    gimple_stmt_iterator at = pending.back();
    pending.pop_back();
    basic_block block = gsi_bb(at);
    for (; !gsi_end_p(at) && gsi_stmt(at) != join; gsi_next(&at)) found.insert(gsi_stmt(at));
    if (!gsi_end_p(at) || block->succs == nullptr) continue;
    for (edge onward : *block->succs) {
      if (!seen.insert(onward->dest).second || onward->dest->index == EXIT_BLOCK) continue;
      for (gphi* phi : phis_of(onward->dest)) found.insert(phi);
      pending.push_back(gsi_start_bb(onward->dest));
    }
  }
  return found;
}

void remove_call(gimple* call) {
  unlink_stmt_vdef(call);
  remove_event(call);
}

/// The values from outside, and where they lie in the record.
class Captures {
 public:
  explicit Captures(basic_block entry) : entry_(entry) {}

  /// Its copy within the region.
  tree of(tree value) {
    const auto is_same = [&](const Capture& one) {
      return operand_equal_p(one.outer, value) && TREE_TYPE(one.outer) == TREE_TYPE(value);
    };
    if (const auto found = std::ranges::find_if(captures_, is_same); found != captures_.end())
      return found->inner;
    captures_.push_back({value, make_ssa_name(TREE_TYPE(value)), bytes_});
    bytes_ += ROUND_UP(int_size_in_bytes(TREE_TYPE(value)), UNITS_PER_WORD);
    return captures_.back().inner;
  }

  /// Adds the loads to the region's entry, and returns the record's address after the stores.
  tree connect(tree parameter, gimple* fork) {
    gimple_stmt_iterator within = gsi_after_labels(entry_);
    gimple_stmt_iterator outside = gsi_for_stmt(fork);
    tree record =
        make_local(build_array_type_nelts(char_type_node, std::max<std::int64_t>(bytes_, 1)));
    gimple* start = gimple_build_assign(pointer_, null_pointer_node);
    gsi_insert_before(&within, start, GSI_SAME_STMT);
    for (const Capture& one : captures_) {
      gsi_insert_before(&within, gimple_build_assign(one.inner, place(pointer_, one)),
                        GSI_SAME_STMT);
      mark_addresses_taken(one.outer);
      gsi_insert_before(
          &outside,
          gimple_build_assign(place(build_fold_addr_expr(record), one), unshare_expr(one.outer)),
          GSI_SAME_STMT);
    }
    // GCC maps the parameter to its SSA name as it moves the statement.
    gimple_assign_set_rhs1(start, parameter);
    return build_fold_addr_expr(record);
  }

 private:
  struct Capture {
    tree outer;
    tree inner;
    std::int64_t offset;
  };

  static tree place(tree record, const Capture& one) {
    return build2(MEM_REF,
                  build_aligned_type(TYPE_MAIN_VARIANT(TREE_TYPE(one.outer)), BITS_PER_UNIT),
                  record, build_int_cst(build_pointer_type(char_type_node), one.offset));
  }

  basic_block entry_;
  tree pointer_ = make_ssa_name(ptr_type_node);
  std::vector<Capture> captures_;
  std::int64_t bytes_ = 0;
};

class Mover {
 public:
  Mover(gcall* fork, gcall* join, const std::unordered_set<tree>& shared)
      : fork_(fork), shared_(shared) {
    entry_ = split_edge(split_block(gimple_bb(fork), fork));
    if (join != nullptr) {
      exit_ = split_edge(split_block(gimple_bb(join), join));
      remove_call(join);
    }
    free_dominance_info(CDI_DOMINATORS);
    calculate_dominance_info(CDI_DOMINATORS);
    auto_vec<basic_block> blocks;
    blocks.safe_push(entry_);
    gather_blocks_in_sese_region(entry_, exit_, &blocks);
    blocks_.assign(blocks.begin(), blocks.end());
    members_.insert(blocks.begin(), blocks.end());
  }

  void move() {
    Captures captures(entry_);
    for (basic_block block : blocks_) {
      drop_debug_statements(block);
      for (gimple* statement : statements_and_phis_of(block)) {
        cut_results(statement);
        take_from_outside(statement, captures);
      }
    }
    tree parameter = make_parameter(ptr_type_node);
    tree body = declare_function(current_function_decl, "tbda_region", {parameter},
                                 make_result(void_type_node));
    DECL_IGNORED_P(body) = 0;
    DECL_UNINLINABLE(body) = 1;
    DECL_INITIAL(body) = make_node(BLOCK);
    BLOCK_SUPERCONTEXT(DECL_INITIAL(body)) = body;
    mark_virtual_operands_for_renaming(cfun);
    tree record = captures.connect(parameter, fork_);
    move_blocks_to(body);

    std::vector<tree> arguments{gimple_call_arg(fork_, 0), gimple_call_arg(fork_, 1),
                                gimple_call_arg(fork_, 2), build_fold_addr_expr(body), record};
    for (const char* function :
         {"GOMP_parallel", "omp_get_max_threads", "omp_get_num_threads", "omp_get_thread_num"})
      arguments.push_back(address_of_function(function));
    compute_instead(fork_, hook_call("parallel", std::move(arguments)));
    update_ssa(TODO_update_ssa);
    note_team();
  }

 private:
  bool is_inside(gimple* statement) const { return members_.contains(gimple_bb(statement)); }

  static void drop_debug_statements(basic_block block) {
    for (auto at = gsi_start_bb(block); !gsi_end_p(at);) {
      is_gimple_debug(gsi_stmt(at)) ? void(gsi_remove(&at, true)) : gsi_next(&at);
    }
  }

  /// Only a private variable's value leaves the region, on the way to a read that finds none.
  void cut_results(gimple* statement) const {
    auto* phi = dyn_cast<gphi*>(statement);
    for (tree name : phi != nullptr ? std::vector{gimple_phi_result(phi)}
                                    : operand_names(statement, SSA_OP_DEF)) {
      imm_use_iterator uses;
      gimple* user = nullptr;
      FOR_EACH_IMM_USE_STMT(user, uses, name) {
        if (is_inside(user)) continue;
        use_operand_p use = nullptr;
        FOR_EACH_IMM_USE_ON_STMT(use, uses) SET_USE(use, build_zero_cst(TREE_TYPE(name)));
        update_stmt(user);
      }
    }
  }

  bool is_shared(tree node) const {
    return node != NULL_TREE && DECL_P(node) && is_memory_local(node) &&
           (!VAR_P(node) || shared_.contains(node));
  }

  void take_from_outside(gimple* statement, Captures& captures) const {
    for (unsigned at = 0; at < gimple_num_ops(statement) && !is_a<gswitch*>(statement); ++at)
      gimple_set_op(statement, at, unshare_expr(gimple_op(statement, at)));
    for_each_part(statement, [&](tree& node) {
      if (TREE_CODE(node) == SSA_NAME) {
        if (SSA_NAME_IS_DEFAULT_DEF(node) || !is_inside(SSA_NAME_DEF_STMT(node)))
          node = captures.of(node);
      } else if (TREE_CODE(node) == ADDR_EXPR && is_gimple_min_invariant(node) &&
                 is_shared(base_of(node))) {
        node = captures.of(node);
      } else if (is_shared(node)) {
        tree place = build_simple_mem_ref(captures.of(build_fold_addr_expr(node)));
        TREE_THIS_VOLATILE(place) = TREE_THIS_VOLATILE(node);
        TREE_THIS_NOTRAP(place) = 1;
        node = place;
      } else {
        return true;
      }
      return false;
    });
    if (gimple_assign_single_p(statement)) {
      tree value = gimple_assign_rhs1(statement);
      if (TREE_CODE(value) == ADDR_EXPR) recompute_tree_invariant_for_addr_expr(value);
      statement->subcode = TREE_CODE(value);
    }
  }

  static tree base_of(tree address) { return get_base_address(TREE_OPERAND(address, 0)); }

  void move_blocks_to(tree body) {
    push_struct_function(body);
    function* moved = cfun;
    init_tree_ssa(moved);
    init_ssa_operands(moved);
    moved->gimple_df->in_ssa_p = true;
    moved->function_end_locus = LOCATION_LOCUS(gimple_location(fork_));
    pop_cfun();
    if (exit_ != nullptr) {
      gimple_stmt_iterator end = gsi_last_bb(exit_);
      gsi_insert_after(&end, gimple_build_return(NULL_TREE), GSI_NEW_STMT);
    }
    basic_block replacement = move_sese_region_to_fn(moved, entry_, exit_, NULL_TREE);
    if (exit_ != nullptr) {
      single_succ_edge(replacement)->flags = EDGE_FALLTHRU;
    } else {
      gimple_stmt_iterator end = gsi_last_bb(replacement);
      gcall* trap = gimple_build_call(builtin_decl_explicit(BUILT_IN_TRAP), 0);
      gimple_call_set_ctrl_altering(trap, true);
      gsi_insert_after(&end, trap, GSI_NEW_STMT);
    }
    loops_state_set(LOOPS_NEED_FIXUP);
    moved->curr_properties = cfun->curr_properties;
    moved->can_throw_non_call_exceptions = cfun->can_throw_non_call_exceptions;
    DECL_FUNCTION_PERSONALITY(body) = DECL_FUNCTION_PERSONALITY(current_function_decl);

    push_cfun(moved);
    loops_state_set(LOOPS_NEED_FIXUP);
    mark_virtual_operands_for_renaming(cfun);
    cleanup_tree_cfg(TODO_update_ssa);
    update_ssa(TODO_update_ssa);
    if (flag_checking != 0) verify_gimple_in_cfg(cfun, true);
    free_dominance_info(CDI_DOMINATORS);
    cgraph_node::add_new_function(body, true);
    cgraph_node::get(body)->force_output = false;
    cgraph_edge::rebuild_edges();
    pop_cfun();
  }

  gcall* fork_;
  const std::unordered_set<tree>& shared_;
  basic_block entry_;
  basic_block exit_ = nullptr;
  std::vector<basic_block> blocks_;
  std::unordered_set<basic_block> members_;
};

}  // namespace

ParallelRegion::ParallelRegion(gcall* fork, gcall* join)
    : fork_(fork),
      join_(join),
      directive_(tree_to_uhwi(gimple_call_arg(fork, 0))),
      statements_(statements_between(fork, join)) {
  std::unordered_set<tree> outside;
  for (basic_block block : all_blocks()) {
    for (gimple* statement : statements_and_phis_of(block)) {
      const bool is_inside = statements_.contains(statement);
      can_move_ &= !is_inside || !bb_has_abnormal_pred(block);
      for_each_part(statement, [&](tree& node) {
        if (VAR_P(node) && is_memory_local(node))
          (is_inside && !DECL_NONLOCAL_FRAME(node) ? locals_ : outside).insert(node);
        return true;
      });
    }
  }
  std::erase_if(locals_, [&](tree local) { return outside.contains(local); });
  outside_ = std::move(outside);
}

bool ParallelRegion::holds(gimple* statement) const {
  for (auto at = gsi_for_stmt(statement); !gsi_end_p(at) && gsi_stmt(at) != fork_; gsi_next(&at)) {
    if (statements_.contains(gsi_stmt(at)) || gsi_stmt(at) == join_) return can_move_;
  }
  return false;
}

void ParallelRegion::outline() {
  if (!can_move_) {
    for (gcall* marker : {fork_, join_}) {
      if (marker != nullptr) remove_call(marker);
    }
    return;
  }
  // The instrumentation has added locals since.
  std::unordered_set<tree> shared = ParallelRegion(fork_, join_).outside_;
  std::erase_if(shared, [&](tree local) { return locals_.contains(local); });
  shared.insert(outside_.begin(), outside_.end());
  Mover(fork_, join_, shared).move();
}

}  // namespace tbda::plugin::teams
