// `parallel` and `teams`.
#include "gcc-plugin/compat/constructs.h"
#include "gcc-plugin/frontend/directives/lowering.h"

namespace tbda::plugin::directives {
namespace {

/// No exception may leave a parallel region.
tree without_exceptions(tree code) {
  if (flag_exceptions == 0) return code;
  if (lang_GNU_CXX()) {
    tree guarded = build2(MUST_NOT_THROW_EXPR, void_type_node, code, NULL_TREE);
    TREE_SIDE_EFFECTS(guarded) = 1;
    return guarded;
  }
  return build2(TRY_CATCH_EXPR, void_type_node, code,
                build_call_expr(builtin_decl_explicit(BUILT_IN_TRAP), 0));
}

}  // namespace

using abi::ShareFlags;

void Lowering::lower_team(Part& part) {
  const bool is_league = part.code() == OMP_TEAMS;
  const std::unordered_set<tree> named = named_within(part.construct);
  // The teams of a league are the threads, unless there is only one.
  const bool is_in_league = part.division == OMP_DISTRIBUTE && has_league();
  const bool is_single_team = is_league && !is_real_league(part.clauses);
  if (part.is_combined) hand_down(part, is_in_league);
  std::unordered_set<tree> all_named = named;
  for (tree clause : outer_.clauses) {
    if (OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_PRIVATE) all_named.insert(variable_of(clause));
  }
  part.note().starts_team = true;

  tree body = lowered_body(part, part.code());
  const Mentions mentions(body);
  append(part.clauses,
         environment_.implicit_clauses(part.code(), part.clauses, all_named, mentions));
  Block member(part.block.location());
  broadcast(part.clauses, OMP_CLAUSE_COPYIN, part.directive, member);
  const Copies copies(part.clauses, part.directive, mentions, member);
  if (copies.needs_barrier()) member.add(call("barrier", part.directive));
  member.add(in_task_group(part, copies.apply(body)));
  copies.copy_out(member, NULL_TREE);
  if (copies.has_reductions()) {
    begin_share(part, member, constant(0), constant(0), constant(0), ShareFlags::everyone);
    member.add(call("enter", part.directive, {constant(0)}));
    copies.combine(member, true);
    member.add(call("exit", part.directive, {constant(0)}));
    member.add(call("leave", part.directive));
  }
  copies.destroy(member);
  tree code = member.finish();
  if (is_in_league || is_single_team) return part.block.add(code);

  environment_.expose(Mentions(code), false, part.directive, part.block);
  part.block.add(call("fork", part.directive,
                      {threads_of(part), constant(is_league ? abi::TeamFlags::league : 0)}));
  part.block.add(without_exceptions(code));
  part.block.add(call("join", part.directive));
}

/// The loop must know who ran its last iteration, and so has the copies of such variables.
void Lowering::hand_down(Part& part, bool is_all) {
  std::unordered_set<tree> last;
  for (tree clause : part.clauses) {
    if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_LASTPRIVATE) last.insert(variable_of(clause));
  }
  std::vector<tree> handed = take_if(part.clauses, [&](tree clause) {
    return makes_copy(clause) && (is_all || last.contains(variable_of(clause)));
  });
  outer_ = {part.directive, std::move(handed), part.division};
}

bool Lowering::is_real_league(const std::vector<tree>& clauses) {
  tree clause = find_clause(clauses, OMP_CLAUSE_NUM_TEAMS);
  return clause == NULL_TREE || constant_in(teams_in(clause)) != 1;
}

bool Lowering::has_league() const {
  const Environment::Construct* teams = environment_.find({OMP_TEAMS});
  return teams == nullptr || is_real_league(teams->clauses);
}

tree Lowering::threads_of(const Part& part) {
  tree teams = find_clause(part.clauses, OMP_CLAUSE_NUM_TEAMS);
  tree count =
      teams != NULL_TREE ? teams_in(teams) : operand_of(part.clauses, OMP_CLAUSE_NUM_THREADS);
  if (count == NULL_TREE) count = constant(0);
  tree condition = operand_of(part.clauses, OMP_CLAUSE_IF);
  return condition != NULL_TREE ? choose(condition, count, constant(1)) : count;
}

}  // namespace tbda::plugin::directives
