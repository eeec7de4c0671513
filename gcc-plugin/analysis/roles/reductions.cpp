#include "gcc-plugin/analysis/roles/reductions.h"

#include "gcc-plugin/analysis/variables.h"

namespace tbda::plugin {
namespace {

std::optional<Combination> combination_returned(tree parameter, const Combiners& combiners) {
  tree start = is_gimple_reg(parameter) ? ssa_default_def(cfun, parameter) : NULL_TREE;
  basic_block exit = EXIT_BLOCK_PTR_FOR_FN(cfun);
  if (start == NULL_TREE || !single_pred_p(exit)) return {};
  bool is_returned = false;
  const RunningValue running(start, combiners, [&](gimple* user, tree value) {
    const bool returns = gimple_code(user) == GIMPLE_RETURN &&
                         types_compatible_p(TREE_TYPE(value), TREE_TYPE(start));
    is_returned |= returns;
    return returns;
  });
  const std::optional<Operator> update = running.update();
  if (!is_returned || !running.guarded_stores().empty() || !update) return {};
  return Combination{*update, running.hazard()};
}

class ReductionFinder {
 public:
  ReductionFinder(const LoopTree& loops, const Operations& operations, const Combiners& combiners,
                  format::Function& notes)
      : loops_(loops), combiners_(combiners), notes_(notes) {
    for (Index index = 0; const Reference& reference : operations.references) {
      if (reference.is_scalar()) {
        slots_[reference.operand] = reference.slot;
      } else if (gimple_assign_single_p(reference.statement)) {
        roles_[reference.statement] = &notes.references[index].role;
      }
      ++index;
    }
  }

  void try_load(gimple* load) {
    if (!roles_.contains(load) || !only_computes(load)) return;
    std::vector<gimple*> stores;
    const RunningValue running(gimple_assign_lhs(load), combiners_, [&](gimple* user, tree value) {
      const bool is_store =
          gimple_assign_single_p(user) && gimple_store_p(user) && gimple_assign_rhs1(user) == value;
      if (is_store) stores.push_back(user);
      return is_store;
    });
    stores.insert(stores.end(), running.guarded_stores().begin(), running.guarded_stores().end());
    if (!running.update() || stores.size() != 1) return;
    gimple* store = stores.front();
    // A store in an inner loop would use one old value many times.
    if (!roles_.contains(store) || loops_.loop_of(store) != loops_.loop_of(load) ||
        !is_same_memory(gimple_assign_rhs1(load), gimple_assign_lhs(store))) {
      return;
    }
    const bool compares_current_value =
        is_same_value({gimple_assign_lhs(load)}, {gimple_assign_lhs(store), store});
    if (!running.guarded_stores().empty() && !compares_current_value) return;
    roles_[load]->update = roles_[store]->update = running.update();
    roles_[load]->hazard = roles_[store]->hazard = running.hazard();
    for (gimple* again : running.rereads()) {
      if (roles_.contains(again)) roles_[again]->is_reread = true;
    }
  }

  void try_phi(gphi* phi, Index loop) {
    tree start = gimple_phi_result(phi);
    // After the loop the variable itself holds the result, but a copy would hold a partial one.
    const RunningValue running(start, combiners_, [&](gimple* user, tree value) {
      return !loops_.contains(loop, gimple_bb(user)) && SSA_NAME_VAR(value) == SSA_NAME_VAR(start);
    });
    const std::set<tree>& names = running.names();
    const std::optional<Operator> update = running.update();
    if (!update || !running.guarded_stores().empty() ||
        !names.contains(PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loops_[loop].natural)))) {
      return;
    }
    std::set<Index> slots;
    for (tree name : names) {
      if (!loops_.contains(loop, gimple_bb(SSA_NAME_DEF_STMT(name)))) return;
      if (SSA_NAME_VAR(name) == SSA_NAME_VAR(start) && slots_.contains(name)) {
        slots.insert(slots_[name]);
      }
    }
    for (const Index slot : slots) {
      notes_.loops[loop].shape.accumulators.push_back(
          {register_variable(start), slot, *update, running.hazard()});
    }
  }

 private:
  const LoopTree& loops_;
  const Combiners& combiners_;
  format::Function& notes_;
  std::unordered_map<tree, Index> slots_;
  std::unordered_map<gimple*, format::ReferenceRole*> roles_;  // of plain loads and stores
};

}  // namespace

Combiners find_combiners(const std::vector<cgraph_node*>& functions) {
  Combiners combiners;
  for (cgraph_node* node : functions) {
    tree result = TREE_TYPE(TREE_TYPE(node->decl));
    if ((!INTEGRAL_TYPE_P(result) && !FLOAT_TYPE_P(result)) ||
        node->get_availability() <= AVAIL_INTERPOSABLE) {
      continue;
    }
    const InFunction scope(node);
    calculate_dominance_info(CDI_DOMINATORS);
    calculate_dominance_info(CDI_POST_DOMINATORS);
    unsigned position = 0;
    for (tree parameter = DECL_ARGUMENTS(node->decl); parameter != NULL_TREE;
         parameter = DECL_CHAIN(parameter), ++position) {
      if (const std::optional<Combination> op = combination_returned(parameter, combiners)) {
        combiners[{DECL_UID(node->decl), position}] = *op;
      }
    }
  }
  return combiners;
}

void note_reductions(const LoopTree& loops, const Inductions& inductions,
                     const Operations& operations, const Combiners& combiners,
                     format::Function& notes) {
  calculate_dominance_info(CDI_POST_DOMINATORS);
  ReductionFinder finder(loops, operations, combiners, notes);
  for (gimple* statement : all_statements()) finder.try_load(statement);
  for (Index loop = 0; loop < loops.loops().size(); ++loop) {
    class loop* natural = loops[loop].natural;
    if (natural == nullptr || natural->latch == nullptr) continue;
    for (gphi* phi : phis_of(natural->header)) {
      if (!inductions.is_stepped(gimple_phi_result(phi))) finder.try_phi(phi, loop);
    }
  }
  free_dominance_info(CDI_POST_DOMINATORS);
}

}  // namespace tbda::plugin
