#include "gcc-plugin/analysis/locals.h"

namespace tbda::plugin {

bool is_local_in_memory(tree decl) {
  return decl != NULL_TREE &&
         (VAR_P(decl) || TREE_CODE(decl) == PARM_DECL || is_result_in_memory(decl)) &&
         auto_var_in_fn_p(decl, current_function_decl) && !is_gimple_reg(decl) &&
         !(VAR_P(decl) && DECL_HARD_REGISTER(decl)) && tree_fits_uhwi_p(DECL_SIZE_UNIT(decl)) &&
         !integer_zerop(DECL_SIZE_UNIT(decl));
}

tree forgotten_at(gimple* statement) {
  tree local = ends_life(statement) ? gimple_assign_lhs(statement) : NULL_TREE;
  return is_local_in_memory(local) ? local : NULL_TREE;
}

}  // namespace tbda::plugin
