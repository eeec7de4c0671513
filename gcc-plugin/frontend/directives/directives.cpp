#include "gcc-plugin/frontend/directives/directives.h"

#include "gcc-plugin/compat/constructs.h"
#include "gcc-plugin/frontend/directives/atomics.h"
#include "gcc-plugin/frontend/directives/lowering.h"
#include "gcc-plugin/frontend/directives/precompiled.h"
#include "gcc-plugin/frontend/directives/trial.h"

// clang-format off
#include <tree-nested.h>
// clang-format on

namespace tbda::plugin::directives {
namespace {

/// GCC lowers all of a function that has a construct unknown here.
bool can_lower(tree body) {
  bool has_any = false;
  bool has_unknown = false;
  for_each_node(body, [&](tree node) {
    has_any |= is_construct(node) || is_atomic_construct(node) || is_directive_call(node);
    has_unknown |= is_transforming_construct(node);
    return true;
  });
  return has_any && !has_unknown;
}

/// Its body may go into a compiled module, where the notes of its directives could not follow.
bool may_be_exported(tree function) {
  return flag_modules != 0 && (DECL_DECLARED_INLINE_P(function) || DECL_COMDAT(function));
}

}  // namespace
}  // namespace tbda::plugin::directives

void tbda::plugin::lower_directives(tree function) {
  tree& body = DECL_SAVED_TREE(function);
  if ((flag_openmp != 0 || flag_openmp_simd != 0) && directives::can_lower(body) &&
      !directives::may_be_exported(function)) {
    directives::hold_trial();
    if (directives::is_on_trial()) return;
    // gfortran leaves these two at odds, which `push_cfun` does not allow.
    struct function* const outer = cfun;
    tree outer_decl = std::exchange(current_function_decl, function);
    set_cfun(DECL_STRUCT_FUNCTION(function));
    directives::restore_directives();
    directives::Lowering().lower_within(&body);
    directives::save_directives();
    set_cfun(outer);
    current_function_decl = outer_decl;
  }
  cgraph_node* node = lang_GNU_C() ? cgraph_node::get(function) : nullptr;
  for (node = node != nullptr ? first_nested_function(node) : nullptr; node != nullptr;
       node = next_nested_function(node)) {
    lower_directives(node->decl);
  }
}
