#include "gcc-plugin/instrument/thread_count.h"

namespace tbda::plugin {

void assume_several_threads() {
  for (gimple* statement : all_statements()) {
    if (!gimple_assign_load_p(statement) || gimple_store_p(statement)) continue;
    tree source = gimple_assign_rhs1(statement);
    if (!VAR_P(source) || name_of(source) != "__libc_single_threaded") continue;
    gimple_assign_set_rhs1(statement, build_zero_cst(TREE_TYPE(source)));
    gimple_assign_set_rhs_code(statement, INTEGER_CST);
    update_stmt(statement);
  }
}

}  // namespace tbda::plugin
