// Where GCC's versions have different trees for OpenMP's constructs.
#pragma once

#include "gcc-plugin/compat/gcc.h"

// GCC exports it without installing its header.
extern tree omp_reduction_init(tree clause, tree type);

namespace tbda::plugin {

#if BUILDING_GCC_MAJOR >= 12
inline constexpr tree_code omp_masked = OMP_MASKED;
inline constexpr tree_code omp_scope = OMP_SCOPE;
inline constexpr omp_clause_code omp_clause_filter = OMP_CLAUSE_FILTER;
#else
inline constexpr tree_code omp_masked = MAX_TREE_CODES;
inline constexpr tree_code omp_scope = MAX_TREE_CODES;
inline constexpr omp_clause_code omp_clause_filter = OMP_CLAUSE_ERROR;
#endif

/// The most that `num_teams` allows.
inline tree teams_in(tree clause) {
#if BUILDING_GCC_MAJOR >= 12
  return OMP_CLAUSE_NUM_TEAMS_UPPER_EXPR(clause);
#else
  return OMP_CLAUSE_NUM_TEAMS_EXPR(clause);
#endif
}

/// Whether a clause of `ordered` waits for an earlier iteration.
inline bool is_sink(tree clause) {
#if BUILDING_GCC_MAJOR >= 13
  return OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_DOACROSS &&
         OMP_CLAUSE_DOACROSS_KIND(clause) == OMP_CLAUSE_DOACROSS_SINK;
#else
  return OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_DEPEND &&
         OMP_CLAUSE_DEPEND_KIND(clause) == OMP_CLAUSE_DEPEND_SINK;
#endif
}

/// Of an entry in the list of such a clause.
inline bool is_negative_offset(tree entry) {
#if BUILDING_GCC_MAJOR >= 13
  return OMP_CLAUSE_DOACROSS_SINK_NEGATIVE(entry);
#else
  return OMP_CLAUSE_DEPEND_SINK_NEGATIVE(entry);
#endif
}

/// Whether the node only brackets code between the loops of a collapsed nest.
inline bool is_structured_block([[maybe_unused]] tree node) {
#if BUILDING_GCC_MAJOR >= 14
  return TREE_CODE(node) == OMP_STRUCTURED_BLOCK;
#else
  return false;
#endif
}

/// Whether it is a construct that changes a loop nest, or chooses among directives.
inline bool is_transforming_construct([[maybe_unused]] tree node) {
#if BUILDING_GCC_MAJOR >= 15
  const tree_code code = TREE_CODE(node);
  return code == OMP_TILE || code == OMP_UNROLL || code == OMP_METADIRECTIVE ||
         code == OMP_DISPATCH;
#else
  return false;
#endif
}

}  // namespace tbda::plugin
