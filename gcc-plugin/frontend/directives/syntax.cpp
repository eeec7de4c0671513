#include "gcc-plugin/frontend/directives/syntax.h"

#include "gcc-plugin/compat/constructs.h"

namespace tbda::plugin::directives {
namespace {

/// The one construct that is directly within this code, or null.
tree sole_construct_in(tree code) {
  std::vector<tree> found;
  for_each_node(code, [&](tree node) {
    if (is_construct(node)) found.push_back(node);
    return !is_construct(node);
  });
  return found.size() == 1 ? found[0] : NULL_TREE;
}

}  // namespace

bool is_loop_construct(tree node) {
  const tree_code code = TREE_CODE(node);
  return code == OMP_FOR || code == OMP_SIMD || code == OMP_DISTRIBUTE || code == OMP_TASKLOOP ||
         code == OMP_LOOP;
}

bool is_construct(tree node) {
  static const std::set<tree_code> codes{
      OMP_PARALLEL, OMP_TEAMS,  OMP_TASK,   OMP_TARGET,   OMP_TARGET_DATA,   OMP_SECTIONS,
      OMP_SECTION,  OMP_SINGLE, OMP_MASTER, OMP_CRITICAL, OMP_TARGET_UPDATE, OMP_TARGET_ENTER_DATA,
      OMP_ORDERED,  omp_masked, omp_scope,  OMP_SCAN,     OMP_TASKGROUP,     OMP_TARGET_EXIT_DATA};
  return is_loop_construct(node) || codes.contains(TREE_CODE(node));
}

bool is_directive_call(tree node) {
  tree callee = TREE_CODE(node) == CALL_EXPR ? get_callee_fndecl(node) : NULL_TREE;
  if (callee == NULL_TREE || !fndecl_built_in_p(callee, BUILT_IN_NORMAL)) return false;
  const built_in_function code = DECL_FUNCTION_CODE(callee);
  return code == BUILT_IN_GOMP_BARRIER || code == BUILT_IN_GOMP_TASKWAIT ||
         code == BUILT_IN_GOMP_CANCEL || code == BUILT_IN_GOMP_CANCELLATION_POINT;
}

tree inner_part_of(tree construct) {
  const tree_code code = TREE_CODE(construct);
  const bool is_combined = (code == OMP_PARALLEL && OMP_PARALLEL_COMBINED(construct)) ||
                           (code == OMP_TEAMS && OMP_TEAMS_COMBINED(construct)) ||
                           (code == OMP_TARGET && OMP_TARGET_COMBINED(construct)) ||
                           (is_loop_construct(construct) && OMP_FOR_INIT(construct) == NULL_TREE);
  tree inner = is_combined ? sole_construct_in(OMP_BODY(construct)) : NULL_TREE;
  if (inner == NULL_TREE) return NULL_TREE;
  const tree_code next = TREE_CODE(inner);
  return is_loop_construct(inner) || next == OMP_SECTIONS || next == OMP_PARALLEL ||
                 next == OMP_TEAMS
             ? inner
             : NULL_TREE;
}

std::unordered_set<tree> named_within(tree construct) {
  std::unordered_set<tree> variables;
  while ((construct = inner_part_of(construct)) != NULL_TREE) {
    for (tree clause : clauses_in(OMP_CLAUSES(construct))) {
      if (makes_copy(clause) && OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_PRIVATE)
        variables.insert(variable_of(clause));
    }
  }
  return variables;
}

tree operand_of(const std::vector<tree>& clauses, omp_clause_code code) {
  tree clause = find_clause(clauses, code);
  return clause != NULL_TREE ? OMP_CLAUSE_OPERAND(clause, 0) : NULL_TREE;
}

std::optional<std::uint64_t> constant_in(tree value) {
  if (value != NULL_TREE) value = tree_strip_any_location_wrapper(value);
  return value != NULL_TREE && tree_fits_uhwi_p(value) ? std::optional(tree_to_uhwi(value))
                                                       : std::nullopt;
}

tree choose(tree condition, tree if_true, tree if_false) {
  return build3(COND_EXPR, uint64_type_node,
                compare(NE_EXPR, condition, build_zero_cst(TREE_TYPE(condition))),
                fold_convert(uint64_type_node, if_true), fold_convert(uint64_type_node, if_false));
}

void append(std::vector<tree>& clauses, const std::vector<tree>& more) {
  clauses.insert(clauses.end(), more.begin(), more.end());
}

std::vector<tree> take_if(std::vector<tree>& clauses, const std::function<bool(tree)>& is_taken) {
  std::vector<tree> taken;
  std::ranges::copy_if(clauses, std::back_inserter(taken), is_taken);
  std::erase_if(clauses, is_taken);
  return taken;
}

}  // namespace tbda::plugin::directives
