#include "gcc-plugin/instrument/ranges/recomputation.h"

#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/instrument/emitter.h"

// clang-format off
#pragma GCC visibility push(default)
#include <cfgexpand.h>
#pragma GCC visibility pop
// clang-format on

namespace tbda::plugin {

tree Recomputation::of(tree expression, gimple_seq* statements) {
  expression = unshare_expr(expression);
  all_names_in(expression, [&](tree& name) {
    if (name == counter_ || !is_defined_in(loop_, name)) return true;
    if (!copies_.contains(name)) {
      tree value = of(gimple_assign_rhs_to_tree(SSA_NAME_DEF_STMT(name)), statements);
      // A name, so that it may stand wherever the original does.
      copies_[name] = make_ssa_name(TREE_TYPE(name));
      gimple_seq_add_stmt_without_update(
          statements, gimple_build_assign(copies_[name], evaluate(value, statements)));
    }
    name = copies_[name];
    return true;
  });
  return expression;
}

}  // namespace tbda::plugin
