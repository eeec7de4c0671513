// `task`, `taskloop` and `target`.
#include "gcc-plugin/frontend/directives/lowering.h"

namespace tbda::plugin::directives {

using abi::Step;
using abi::TaskFlags;
using format::Promise;

/// Tasks that take part in a reduction end before it does.
tree Lowering::in_task_group(const Part& part, tree code) {
  return std::ranges::any_of(part.clauses, is_task_reduction)
             ? between(Step::taskgroup, code, Step::taskgroup_end, part.block.location())
             : code;
}

tree Lowering::between(Step begin, tree code, Step end, location_t location) {
  Block block(location);
  block.add(note(begin, none));
  block.add(code);
  block.add(note(end, none));
  return block.finish();
}

void Lowering::note_shared_stand_in(Part& part, tree body) const {
  if (environment_.shares_stand_in(part.clauses, Mentions(body)))
    part.note().unchecked =
        "it shares a copy that a `linear`, `lastprivate` or reduction clause has made";
}

/// Each iteration is a task.
void Lowering::lower_task_loop(Part& part, Nest& nest, tree body) {
  Block& block = part.block;
  const Mentions mentions = mentions_of(part, body);
  append(part.clauses,
         environment_.implicit_clauses(OMP_TASKLOOP, part.clauses, {}, Mentions(body)));
  note_shared_stand_in(part, body);
  const Mentions headers = mentions_of(part, NULL_TREE);
  // A value that passes from the first iteration to the last needs them to be one task's.
  const bool is_one_task = part.has(OMP_CLAUSE_FIRSTPRIVATE) && part.has(OMP_CLAUSE_LASTPRIVATE);
  const std::vector<tree> of_task = take_if(part.clauses, [&](tree clause) {
    const omp_clause_code code = OMP_CLAUSE_CODE(clause);
    return !is_one_task && (code == OMP_CLAUSE_PRIVATE || code == OMP_CLAUSE_FIRSTPRIVATE) &&
           !headers.written.contains(variable_of(clause));
  });
  Copies copies(part.clauses, part.directive, mentions, block);
  copies.share_among_tasks(block);
  nest.evaluate(copies, block);
  Block task(block.location());
  add_task(part, of_task, body, block.keep(task_flags(part)), task);
  tree code = copies.apply(task.finish());
  environment_.expose(Mentions(code), true, part.directive, block);
  code = nest.build(code, part.directive);
  block.add(part.has(OMP_CLAUSE_NOGROUP)
                ? code
                : between(Step::taskgroup, code, Step::taskgroup_end, block.location()));
  finish_alone(part, nest, copies);
}

tree Lowering::task_flags(const Part& part) {
  const bool is_target = part.code() != OMP_TASK && !is_loop_construct(part.construct);
  const bool waits =
      is_target ? !part.has(OMP_CLAUSE_NOWAIT) : OMP_BODY(part.construct) == NULL_TREE;
  tree flags = constant(waits ? TaskFlags::undeferred : 0);
  if (tree condition = is_target ? NULL_TREE : operand_of(part.clauses, OMP_CLAUSE_IF))
    flags = choose(condition, flags, constant(TaskFlags::undeferred));
  if (tree is_final = operand_of(part.clauses, OMP_CLAUSE_FINAL))
    flags = build2(BIT_IOR_EXPR, uint64_type_node, flags,
                   choose(is_final, constant(TaskFlags::final), constant(0)));
  return flags;
}

/// Also `target`, which runs on the host, and a `taskwait` with dependences.
void Lowering::lower_task(Part& part) {
  const tree_code code = part.code();
  const bool has_body = code == OMP_TASK || code == OMP_TARGET || code == OMP_TARGET_DATA;
  const std::unordered_set<tree> named = named_within(part.construct);
  if (part.is_combined) outer_ = {part.directive};
  tree body = has_body ? lowered_body(part, code) : NULL_TREE;
  append(part.clauses, environment_.implicit_clauses(code, part.clauses, named, Mentions(body)));
  if (code == OMP_TASK || part.has(OMP_CLAUSE_NOWAIT) || part.has(OMP_CLAUSE_DEPEND)) {
    // It is a directive of its own, beside what it may be combined with.
    if (part.is_combined)
      directive_at(part.directive = add_directive(part.block.location())).note.name = "target";
    if (body == NULL_TREE && code == OMP_TASK) part.note().name = "taskwait";
    part.note().promise = Promise::task;
    note_shared_stand_in(part, body);
    if (tree event = operand_of(part.clauses, OMP_CLAUSE_DETACH)) {
      part.note().unchecked = "it is detached";
      part.block.assign(storage_of(event), integer_zero_node);
    }
    Block task(part.block.location());
    tree shared = add_task(part, part.clauses, body, task_flags(part), task);
    environment_.expose(Mentions(shared), true, part.directive, part.block);
    return part.block.add(task.finish());
  }
  if (!part.is_combined) directive_at(part.directive).is_promise = false;
  const Copies copies(part.clauses, part.directive, Mentions(body), part.block);
  part.block.add(copies.apply(body));
  copies.destroy(part.block);
}

/// Returns the code that the task itself runs.
tree Lowering::add_task(const Part& part, const std::vector<tree>& clauses, tree body, tree flags,
                        Block& block) {
  flags = block.keep(flags);
  std::vector<tree> dependences;
  for (tree clause : clauses) {
    if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_DEPEND)
      dependences.push_back(dependence(part, clause, block));
  }
  const Copies copies(clauses, part.directive, Mentions(body), block);
  Block task(block.location());
  task.add(note(Step::task, part.directive, {flags}));
  for (tree one : dependences) task.add(one);
  task.add(copies.apply(body));
  copies.copy_out(task, NULL_TREE);
  copies.combine(task, true);
  copies.destroy(task);
  task.add(note(Step::task_end, part.directive));
  tree code = task.finish();
  block.add(code);
  return code;
}

tree Lowering::dependence(const Part& part, tree clause, Block& block) {
  tree place = OMP_CLAUSE_DECL(clause);
  const omp_clause_depend_kind kind = OMP_CLAUSE_DEPEND_KIND(clause);
  const bool is_known = kind == OMP_CLAUSE_DEPEND_IN || kind == OMP_CLAUSE_DEPEND_OUT ||
                        kind == OMP_CLAUSE_DEPEND_INOUT || kind == OMP_CLAUSE_DEPEND_MUTEXINOUTSET;
  if (!is_known || TREE_CODE(place) == TREE_LIST || CONSTANT_CLASS_P(place)) {
    part.note().unchecked = "its `depend` clause has an iterator, an object, a set or all memory";
    return NULL_TREE;
  }
  // C and C++ compute the bounds of a section ahead of it.
  for (; TREE_CODE(place) == COMPOUND_EXPR; place = TREE_OPERAND(place, 1))
    block.add(TREE_OPERAND(place, 0));
  const abi::Depend use = kind == OMP_CLAUSE_DEPEND_IN              ? abi::Depend::in
                          : kind == OMP_CLAUSE_DEPEND_MUTEXINOUTSET ? abi::Depend::mutex
                                                                    : abi::Depend::out;
  return note(Step::depend, part.directive,
              {block.keep(build_fold_addr_expr(place)), constant(static_cast<int>(use))});
}

}  // namespace tbda::plugin::directives
