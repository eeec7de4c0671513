#include "gcc-plugin/transform/outline/state.h"

#include "gcc-plugin/analysis/evolution.h"
#include "gcc-plugin/analysis/ordered_reduction.h"
#include "gcc-plugin/analysis/walks.h"

namespace tbda::plugin::outline {
namespace {

/// Calls `visit` for each SSA name and local variable that the operand mentions.
void for_each_local(tree* operand, std::function<void(tree)> visit) {
  const auto step = [](tree* node, int* walk_subtrees, void* data) -> tree {
    if (TYPE_P(*node)) *walk_subtrees = 0;
    if (TREE_CODE(*node) == SSA_NAME || (SSA_VAR_P(*node) && !is_global_var(*node))) {
      (*static_cast<std::function<void(tree)>*>(data))(*node);
    }
    return NULL_TREE;
  };
  walk_tree(operand, step, &visit, nullptr);
}

void for_each_local(gimple* statement, const std::function<void(tree)>& visit) {
  if (auto* phi = dyn_cast<gphi*>(statement)) {
    for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i) {
      for_each_local(gimple_phi_arg_def_ptr(phi, i), visit);
    }
  }
  for (unsigned i = 0; i < gimple_num_ops(statement); ++i) {
    for_each_local(gimple_op_ptr(statement, i), visit);
  }
}

bool mentions(gimple* statement, tree variable) {
  bool found = false;
  for_each_local(statement, [&](tree local) { found |= local == variable; });
  return found;
}

/// Whether some path leads from a mention of the variable to `block` without ending its life.
bool may_live_at(basic_block block, tree variable, std::unordered_set<basic_block>& visited) {
  for (edge jump : block->preds) {
    if (!visited.insert(jump->src).second) continue;
    const std::vector<gimple*> statements = statements_of(jump->src);
    const auto last = std::find_if(statements.rbegin(), statements.rend(),
                                   [&](gimple* each) { return mentions(each, variable); });
    if (last != statements.rend()) {
      if (!ends_life(*last)) return true;
    } else if (std::ranges::any_of(phis_of(jump->src),
                                   [&](gphi* phi) { return mentions(phi, variable); }) ||
               may_live_at(jump->src, variable, visited)) {
      return true;
    }
  }
  return false;
}

/// Whether each iteration has a variable of its own. GCC marks no end for most temporaries.
bool is_private(tree variable, class loop* loop) {
  if (!VAR_P(variable)) return false;
  if (DECL_ARTIFICIAL(variable) && !TREE_ADDRESSABLE(variable) && name_of(variable).empty()) {
    return std::ranges::none_of(all_statements(), [&](gimple* statement) {
      return !flow_bb_inside_loop_p(loop, gimple_bb(statement)) && !gimple_clobber_p(statement) &&
             mentions(statement, variable);
    });
  }
  std::unordered_set<basic_block> visited;
  return !may_live_at(loop->header, variable, visited);
}

/// The runtime has only so much room for the operand of an update.
bool can_defer_updates(const std::unordered_set<tree>& versions) {
  return std::ranges::all_of(versions, [&](tree version) {
    gimple* update = SSA_NAME_DEF_STMT(version);
    if (is_a<gphi*>(update) || gimple_assign_ssa_name_copy_p(update)) return true;
    const bool is_first = versions.contains(gimple_assign_rhs1(update));
    tree type = TREE_TYPE(gimple_op(update, is_first ? 2 : 1));
    return int_size_in_bytes(type) <= static_cast<long>(sizeof(std::max_align_t)) &&
           TYPE_ALIGN_UNIT(type) <= alignof(std::max_align_t);
  });
}

class StateFinder {
 public:
  StateFinder(class loop* loop, const Region& region)
      : loop_(loop), region_(region), evolution_(loop, {.is_for_code = true}) {}

  LoopState find() && {
    const auto note = [&](tree local) { note_use(local); };
    for (basic_block block : region_) {
      for (gimple* statement : effective_statements(block)) for_each_local(statement, note);
      for (gphi* phi : phis_of(block)) {
        for (edge jump : block->preds) {
          if (!flow_bb_inside_loop_p(loop_, jump->src)) continue;
          for_each_local(gimple_phi_arg_def_ptr(phi, jump->dest_idx), note);
        }
      }
    }
    for (gphi* phi : phis_of(loop_->header)) state_.carried.push_back(classify(phi));
    return std::move(state_);
  }

 private:
  Slot place(tree value) {
    tree type = TREE_TYPE(value);
    const unsigned offset = ROUND_UP(state_.size, TYPE_ALIGN_UNIT(type));
    state_.size = offset + int_size_in_bytes(type);
    state_.alignment = std::max(state_.alignment, TYPE_ALIGN_UNIT(type));
    return {value, offset};
  }

  void note_use(tree local) {
    if (!used_.insert(local).second) return;
    if (TREE_CODE(local) != SSA_NAME) {
      if (is_private(local, loop_)) {
        state_.privates.insert(local);
      } else {
        state_.addresses.push_back(place(build_fold_addr_expr(local)));
      }
    } else if (!is_defined_in(loop_, local)) {
      state_.invariants.push_back(place(local));
    }
  }

  Carried classify(gphi* phi) {
    tree value = gimple_phi_result(phi);
    const Slot slot = place(value);
    if (tree step = evolution_.step_at_entry(phi))
      return {Carried::Kind::induction, slot, place(step)};
    if (!used_.contains(value)) return {Carried::Kind::result, slot};
    std::unordered_set<tree> versions = find_ordered_reduction(phi, region_);
    if (versions.empty() || !can_defer_updates(versions)) return {Carried::Kind::other, slot};
    return {Carried::Kind::reduction, slot, {}, std::move(versions)};
  }

  class loop* loop_;
  const Region& region_;
  Evolution evolution_;
  std::unordered_set<tree> used_;
  LoopState state_;
};

}  // namespace

tree Slot::within(tree block) const {
  tree any_bytes = build_pointer_type(char_type_node);
  return build2(MEM_REF, portable_type(TREE_TYPE(value)), block, build_int_cst(any_bytes, offset));
}

LoopState find_state(class loop* loop, const Region& region) {
  return StateFinder(loop, region).find();
}

tree portable_type(tree type) {
  const bool is_local = POINTER_TYPE_P(type) && variably_modified_type_p(type, NULL_TREE);
  return is_local ? ptr_type_node : type;
}

}  // namespace tbda::plugin::outline
