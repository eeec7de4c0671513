#include "gcc-plugin/frontend/directives/lowering.h"

#include "gcc-plugin/compat/constructs.h"
#include "gcc-plugin/frontend/directives/atomics.h"

namespace tbda::plugin::directives {
namespace {

/// gfortran gives some constructs the place of their last statement, but never their parts.
location_t directive_location(tree construct) {
  if (lang_GNU_Fortran() && is_loop_construct(construct) && OMP_FOR_COND(construct) != NULL_TREE)
    return EXPR_LOCATION(TREE_VEC_ELT(OMP_FOR_COND(construct), 0));
  const tree_code code = TREE_CODE(construct);
  const bool has_clauses = code == OMP_PARALLEL || code == OMP_TEAMS || code == OMP_TASK ||
                           code == OMP_SECTIONS || code == OMP_SINGLE;
  if (lang_GNU_Fortran() && has_clauses && OMP_CLAUSES(construct) != NULL_TREE)
    return OMP_CLAUSE_LOCATION(OMP_CLAUSES(construct));
  return EXPR_LOC_OR_LOC(construct, input_location);
}

std::string word_for(tree_code code) {
  static const std::map<tree_code, const char*> words{
      {OMP_PARALLEL, "parallel"}, {OMP_TEAMS, "teams"},       {OMP_TARGET, "target"},
      {OMP_SIMD, "simd"},         {OMP_LOOP, "loop"},         {OMP_DISTRIBUTE, "distribute"},
      {OMP_TASKLOOP, "taskloop"}, {OMP_SECTIONS, "sections"}, {OMP_SINGLE, "single"},
      {OMP_TASK, "task"},         {omp_scope, "scope"}};
  if (code == OMP_FOR) return lang_GNU_Fortran() ? "do" : "for";
  return words.contains(code) ? words.at(code) : "target data";
}

}  // namespace

using abi::Step;

tree Lowering::visit(tree* node, int* goes_below, void* lowering) {
  auto& self = *static_cast<Lowering*>(lowering);
  tree code = *node;
  if (TYPE_P(code)) {
    *goes_below = 0;
  } else if (TREE_CODE(code) == BIND_EXPR) {
    *goes_below = 0;
    self.environment_.enter_scope(BIND_EXPR_VARS(code));
    for (tree local = BIND_EXPR_VARS(code); local != NULL_TREE; local = DECL_CHAIN(local)) {
      if (VAR_P(local)) self.lower_within(&DECL_INITIAL(local));
    }
    self.lower_within(&BIND_EXPR_BODY(code));
    self.environment_.leave_scope();
  } else if (is_construct(code) || is_atomic_construct(code)) {
    *goes_below = 0;
    const Detached detached(node);
    // The front ends' code for the copies takes its place from here.
    const location_t outer = std::exchange(input_location, directive_location(code));

    *node = is_construct(code) ? self.lower(code) : lower_atomic(code);
    input_location = outer;
    mark_exposed(*node);
  } else if (is_structured_block(code)) {
    *goes_below = 0;
    *node = OMP_BODY(code);
    self.lower_within(node);
  } else if (is_directive_call(code)) {
    *node = lower_call(code);
  }
  return NULL_TREE;
}

tree Lowering::lower_call(tree code) {
  switch (DECL_FUNCTION_CODE(get_callee_fndecl(code))) {
    case BUILT_IN_GOMP_BARRIER:
      return fold_convert(void_type_node, call("barrier", none));
    case BUILT_IN_GOMP_TASKWAIT:
      return fold_convert(void_type_node, note(Step::taskwait, none));
    default:  // OpenMP lets cancellation be turned off
      return build_zero_cst(TREE_TYPE(code));
  }
}

tree Lowering::lower(tree construct) {
  const tree_code code = TREE_CODE(construct);
  if (code == OMP_SECTION || code == OMP_MASTER || code == omp_masked || code == OMP_CRITICAL ||
      code == OMP_ORDERED || code == OMP_SCAN || code == OMP_TASKGROUP)
    return lower_block(construct);

  Part part = begin_part(construct);
  if (is_loop_construct(construct)) {
    lower_loop(part);
  } else if (code == OMP_PARALLEL || code == OMP_TEAMS) {
    lower_team(part);
  } else if (code == OMP_SECTIONS || code == OMP_SINGLE || code == omp_scope) {
    lower_shared_block(part);
  } else {
    lower_task(part);
  }
  return part.block.finish();
}

Lowering::Part Lowering::begin_part(tree construct) {
  const tree_code code = TREE_CODE(construct);
  const location_t location = input_location;
  Outer outer = std::exchange(outer_, {});
  const bool stands_alone =
      code == OMP_TARGET_UPDATE || code == OMP_TARGET_ENTER_DATA || code == OMP_TARGET_EXIT_DATA;
  append(outer.clauses,
         clauses_in(stands_alone ? OMP_STANDALONE_CLAUSES(construct) : OMP_CLAUSES(construct)));
  if (outer.directive == none) outer.directive = add_directive(location);
  std::string& name = directive_at(outer.directive).note.name;
  name += (name.empty() ? "" : " ") + word_for(code);
  return {construct,
          outer.directive,
          std::move(outer.clauses),
          outer.division,
          inner_part_of(construct) != NULL_TREE,
          Block(location)};
}

/// The body, with the constructs within it lowered.
tree Lowering::lowered_body(const Part& part, tree_code as) {
  environment_.enter(as, part.clauses, part.directive);
  lower_within(&OMP_BODY(part.construct));
  environment_.leave();
  return OMP_BODY(part.construct);
}

}  // namespace tbda::plugin::directives
