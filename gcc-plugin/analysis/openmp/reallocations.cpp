//   row = values      if (row.data == 0) goto anew;
//                     if (row.lbound + size - 1 == row.ubound) goto copy;
//                     anew: set the bounds, and call malloc or realloc
//                     copy: ...
#include "gcc-plugin/analysis/openmp/reallocations.h"

#include "gcc-plugin/analysis/openmp/spelling.h"
#include "gcc-plugin/analysis/walks.h"

namespace tbda::plugin::openmp {
namespace {

/// The descriptor from which the pointer to the elements was loaded, or null.
tree owner_of(tree pointer) {
  gimple* load = TREE_CODE(pointer) == SSA_NAME ? SSA_NAME_DEF_STMT(pointer) : nullptr;
  tree place = load != nullptr && gimple_assign_load_p(load) ? gimple_assign_rhs1(load) : void_node;
  tree whole = TREE_CODE(place) == COMPONENT_REF ? TREE_OPERAND(place, 0) : void_node;
  return VAR_P(whole) && is_descriptor(TREE_TYPE(whole)) ? whole : NULL_TREE;
}

/// gfortran declares it with its parameters swapped, so `gimple_call_builtin_p` does not know it.
bool calls_realloc(gimple* statement) {
  tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  return callee != NULL_TREE && fndecl_built_in_p(callee, BUILT_IN_REALLOC);
}

bool tests_for_null(gimple* statement, tree array) {
  auto* test = safe_dyn_cast<gcond*>(statement);
  if (test == nullptr || gimple_cond_code(test) != NE_EXPR ||
      !integer_zerop(gimple_cond_rhs(test)) || TREE_CODE(gimple_cond_lhs(test)) != SSA_NAME)
    return false;
  gimple* comparison = SSA_NAME_DEF_STMT(gimple_cond_lhs(test));
  return is_gimple_assign(comparison) && gimple_assign_rhs_code(comparison) == EQ_EXPR &&
         integer_zerop(gimple_assign_rhs2(comparison)) &&
         owner_of(gimple_assign_rhs1(comparison)) == array;
}

}  // namespace

std::vector<Reallocation> find_reallocations(class loop* loop) {
  std::vector<Reallocation> found;
  for (gimple* call : lang_GNU_Fortran() ? statements_of_loop(loop) : std::vector<gimple*>()) {
    tree array = calls_realloc(call) ? owner_of(gimple_call_arg(call, 0)) : NULL_TREE;
    for (basic_block block = gimple_bb(call); array != NULL_TREE && block != loop->header;
         block = get_immediate_dominator(CDI_DOMINATORS, block)) {
      basic_block fork = get_immediate_dominator(CDI_DOMINATORS, block);
      edge way = find_edge(fork, block);
      if (single_pred_p(block) || way == nullptr || (way->flags & EDGE_TRUE_VALUE) == 0 ||
          !tests_for_null(last_statement(fork), array))
        continue;
      found.push_back({array, block, way});
      break;
    }
  }
  return found;
}

}  // namespace tbda::plugin::openmp
