// The rules are those of OpenMP 5.1, section 2.21.1.1.
#include "gcc-plugin/frontend/directives/environment.h"

// clang-format off
#include <gomp-constants.h>
// clang-format on

namespace tbda::plugin::directives {
namespace {

omp_clause_default_kind default_of(const std::vector<tree>& clauses) {
  tree clause = find_clause(clauses, OMP_CLAUSE_DEFAULT);
  return clause != NULL_TREE ? OMP_CLAUSE_DEFAULT_KIND(clause) : OMP_CLAUSE_DEFAULT_UNSPECIFIED;
}

bool copies_by_default(omp_clause_default_kind kind) {
  return kind == OMP_CLAUSE_DEFAULT_PRIVATE || kind == OMP_CLAUSE_DEFAULT_FIRSTPRIVATE;
}

bool maps_scalars(tree clause) {
  if (OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_DEFAULTMAP) return false;
  const omp_clause_defaultmap_kind category = OMP_CLAUSE_DEFAULTMAP_CATEGORY(clause);
  const omp_clause_defaultmap_kind behaviour = OMP_CLAUSE_DEFAULTMAP_BEHAVIOR(clause);
  return category != OMP_CLAUSE_DEFAULTMAP_CATEGORY_AGGREGATE &&
         category != OMP_CLAUSE_DEFAULTMAP_CATEGORY_POINTER &&
         category != OMP_CLAUSE_DEFAULTMAP_CATEGORY_ALLOCATABLE &&
         behaviour != OMP_CLAUSE_DEFAULTMAP_FIRSTPRIVATE &&
         behaviour != OMP_CLAUSE_DEFAULTMAP_DEFAULT;
}

/// To map what a C pointer leads to says nothing of the pointer.
tree clause_for(const std::vector<tree>& clauses, tree variable) {
  const auto found = std::ranges::find_if(clauses, [&](tree clause) {
    const bool maps_target = OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_MAP && !lang_GNU_Fortran() &&
                             TREE_CODE(TREE_TYPE(variable)) == POINTER_TYPE &&
                             (OMP_CLAUSE_DECL(clause) != variable ||
                              OMP_CLAUSE_MAP_KIND(clause) == GOMP_MAP_FIRSTPRIVATE_POINTER);
    return variable_of(clause) == variable && !maps_target;
  });
  return found != clauses.end() ? *found : NULL_TREE;
}

/// A member of a COMMON block stands for a part of it.
bool is_threadprivate(tree variable) {
  if (DECL_HAS_VALUE_EXPR_P(variable)) variable = get_base_address(DECL_VALUE_EXPR(variable));
  return variable != NULL_TREE && VAR_P(variable) && DECL_THREAD_LOCAL_P(variable);
}

bool is_own_local(tree variable) {
  return !is_global_var(variable) && DECL_CONTEXT(variable) == current_function_decl;
}

}  // namespace

void Environment::enter(tree_code code, std::vector<tree> clauses, Index directive) {
  constructs_.push_back({code, std::move(clauses), directive, scopes_.size()});
}

const Environment::Construct* Environment::find(std::initializer_list<tree_code> codes) const {
  const auto found =
      std::find_if(constructs_.rbegin(), constructs_.rend(),
                   [&](const Construct& one) { return std::ranges::count(codes, one.code) != 0; });
  return found != constructs_.rend() ? &*found : nullptr;
}

std::optional<std::size_t> Environment::depth_of(tree variable) const {
  if (!VAR_P(variable)) return 0;
  for (std::size_t depth = scopes_.size(); depth > 0; --depth) {
    if (chain_member(variable, scopes_[depth - 1]) != 0) return depth;
  }
  return std::nullopt;
}

bool Environment::is_shared_by_team(tree variable) const {
  const std::size_t depth = is_global_var(variable) ? 0 : depth_of(variable).value_or(0);
  for (std::size_t at = constructs_.size(); at-- > 0;) {
    const Construct& outer = constructs_[at];
    tree clause = clause_for(outer.clauses, variable);
    if (depth > outer.scopes || (clause != NULL_TREE && makes_copy(clause))) return false;
    if (clause == NULL_TREE && copies_by_default(default_of(outer.clauses))) return false;
    if (outer.code == OMP_PARALLEL || outer.code == OMP_TEAMS) return true;
  }
  return !is_own_local(variable);
}

/// Only a scalar that it writes shows the difference.
bool Environment::is_copied_by_target(tree variable, const Mentions& body) const {
  tree type = TREE_TYPE(storage_of(variable));
  const bool is_dummy = lang_GNU_Fortran() && storage_of(variable) != variable;
  return is_gimple_reg_type(type) && (body.written.contains(variable) || is_dummy) &&
         !(lang_GNU_Fortran() && POINTER_TYPE_P(type)) &&
         lookup_attribute("omp declare target", DECL_ATTRIBUTES(variable)) == NULL_TREE;
}

std::vector<tree> Environment::implicit_clauses(tree_code code, const std::vector<tree>& clauses,
                                                const std::unordered_set<tree>& named,
                                                const Mentions& body) const {
  const omp_clause_default_kind kind = default_of(clauses);
  const bool is_task =
      (code == OMP_TASK || code == OMP_TASKLOOP) && kind == OMP_CLAUSE_DEFAULT_UNSPECIFIED;
  const bool is_target = code == OMP_TARGET && std::ranges::none_of(clauses, maps_scalars);
  std::vector<tree> added;
  if (!is_task && !is_target && !copies_by_default(kind)) return added;
  for (tree variable : body.all) {
    const bool is_from_outside =
        is_own_local(variable) || is_global_var(variable)
            ? depth_of(variable) || decl_function_context(variable) != current_function_decl
            : true;
    if (!is_from_outside || named.contains(variable) ||
        clause_for(clauses, variable) != NULL_TREE || TREE_CODE(variable) == RESULT_DECL ||
        is_threadprivate(variable) || !COMPLETE_TYPE_P(TREE_TYPE(storage_of(variable))) ||
        lang_hooks.decls.omp_predetermined_sharing(variable) != OMP_CLAUSE_DEFAULT_UNSPECIFIED)
      continue;
    if ((is_task && is_shared_by_team(variable)) ||
        (is_target && !is_copied_by_target(variable, body)))
      continue;
    added.push_back(implicit_clause(
        kind == OMP_CLAUSE_DEFAULT_PRIVATE ? OMP_CLAUSE_PRIVATE : OMP_CLAUSE_FIRSTPRIVATE,
        variable));
  }
  return added;
}

bool Environment::shares_stand_in(const std::vector<tree>& clauses, const Mentions& body) const {
  const auto stands_in = [&](tree variable) {
    const auto copies_it = [&](tree clause) {
      return makes_copy(clause) && variable_of(clause) == variable;
    };
    if (std::ranges::any_of(clauses, copies_it)) return false;
    for (std::size_t at = constructs_.size(); at-- > 0;) {
      const Construct& outer = constructs_[at];
      tree clause = clause_for(outer.clauses, variable);
      if (clause == NULL_TREE || !makes_copy(clause)) continue;
      const bool is_of_all_tasks = OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_REDUCTION ||
                                   OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_LASTPRIVATE;
      return has_stand_in(clause) || (outer.code == OMP_TASKLOOP && is_of_all_tasks);
    }
    return false;
  };
  return std::ranges::any_of(body.all, stands_in);
}

void Environment::expose(const Mentions& code, bool also_if_read, Index directive,
                         Block& block) const {
  std::vector<tree> variables;
  for (tree variable : code.all) {
    const std::vector<tree> parts = DECL_HAS_VALUE_EXPR_P(variable)
                                        ? Mentions(DECL_VALUE_EXPR(variable)).all
                                        : std::vector{variable};
    variables.insert(variables.end(), parts.begin(), parts.end());
  }
  for (tree variable : variables) {
    if (!is_own_local(variable) || DECL_HAS_VALUE_EXPR_P(variable) || !depth_of(variable)) continue;
    const bool may_change =
        !DECL_ARTIFICIAL(variable) && !TREE_READONLY(variable) && storage_of(variable) == variable;
    if (code.written.contains(variable) || (also_if_read && may_change))
      block.add(call("shared", directive, {build_fold_addr_expr(variable)}));
  }
}

}  // namespace tbda::plugin::directives
