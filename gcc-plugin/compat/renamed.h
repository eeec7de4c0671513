// What only the analyses use of GCC, where that differs between versions.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Whether the element's array may be longer than it is declared.
inline bool is_in_flexible_array(tree element) {
#if BUILDING_GCC_MAJOR >= 13
  return array_ref_flexible_size_p(element);
#else
  return array_at_struct_end_p(element);
#endif
}

/// Of a Fortran variable. GCC 11 does not tell it from a POINTER.
inline bool may_be_allocatable(tree decl) {
#if BUILDING_GCC_MAJOR >= 12
  return lang_hooks.decls.omp_allocatable_p(decl);
#else
  return lang_hooks.decls.omp_is_allocatable_or_ptr(decl);
#endif
}

/// Visits the states of memory before `state` in which the reference has the same value.
/// GCC added a callback here within a series of releases, so its major version does not tell.
template <class Visit>
void walk_equal_states(ao_ref& reference, tree state, Visit visit, unsigned queries, void* data) {
  if constexpr (requires {
                  walk_non_aliased_vuses(&reference, state, false, visit, nullptr, nullptr, queries,
                                         data);
                }) {
    walk_non_aliased_vuses(&reference, state, false, visit, nullptr, nullptr, queries, data);
  } else {
    walk_non_aliased_vuses(&reference, state, false, visit, nullptr, nullptr, nullptr, queries,
                           data);
  }
}

}  // namespace tbda::plugin
