// From GCC 15 on, libstdc++ checks subscripts in an unoptimised build, unless it is told not to.
// Results must be the same at every level.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// The checks would add reads and exits to a profile at -O0 alone. `-D_GLIBCXX_ASSERTIONS` still
/// asks for them.
inline void drop_implied_assertions() {
#if BUILDING_GCC_MAJOR >= 15
  if (!lang_GNU_CXX()) return;
  lang_hooks.handle_option(OPT_D, "_GLIBCXX_NO_ASSERTIONS", 1, DK_UNSPECIFIED, UNKNOWN_LOCATION,
                           nullptr);
#endif
}

/// A check then stays behind a call that gives false, and would make a string's `operator[]` too
/// long for an accessor. Once that call is inlined, this leaves the branch for the next clean-up.
inline void fold_dormant_assertions() {
#if BUILDING_GCC_MAJOR >= 15
  if (!DECL_IN_SYSTEM_HEADER(current_function_decl)) return;
  for (gimple* statement : all_statements()) {
    auto* test = dyn_cast<gcond*>(statement);
    if (test == nullptr || !integer_zerop(copied_value(gimple_cond_lhs(test)))) continue;
    gimple_cond_set_lhs(test, build_zero_cst(TREE_TYPE(gimple_cond_lhs(test))));
    update_stmt(test);
  }
#endif
}

}  // namespace tbda::plugin
