// The constructs that divide work among the threads of a team, and `simd`.
#include "gcc-plugin/compat/constructs.h"
#include "gcc-plugin/frontend/directives/lowering.h"

namespace tbda::plugin::directives {

using abi::Own;
using abi::ShareFlags;
using format::Promise;

void Lowering::begin_share(const Part& part, Block& block, tree count, tree total, tree chunk,
                           abi::Word flags) {
  block.add(call("share", part.directive, {count, total, chunk, constant(flags), constant(0)}));
}

void Lowering::end_share(Part& part, const Copies& copies, bool has_barrier) {
  Block& block = part.block;
  copies.copy_out(
      block, copies.has_last_values() ? block.own(Own::is_last, boolean_true_node) : NULL_TREE);
  copies.combine(block, true);
  block.add(call("leave", part.directive));
  copies.destroy(block);
  part.note().is_nowait = !has_barrier;
  if (has_barrier) block.add(call("barrier", part.directive));
}

void Lowering::lower_shared_block(Part& part) {
  Block& block = part.block;
  const bool is_single = part.code() == OMP_SINGLE;
  const bool is_scope = part.code() == omp_scope;
  if (!is_scope) part.note().promise = is_single ? Promise::single : Promise::sections;
  std::uint64_t units = is_single ? 1 : 0;
  for_each_node(OMP_BODY(part.construct), [&](tree node) {
    units += TREE_CODE(node) == OMP_SECTION ? 1 : 0;
    return !is_construct(node);
  });
  tree body = lowered_body(part, part.code());
  const Mentions mentions(body);
  if (is_single) {
    Block first(block.location());
    const Copies copies(part.clauses, part.directive, mentions, first);
    first.add(copies.apply(body));
    copies.copy_out(first, NULL_TREE);
    copies.destroy(first);
    Block thread(block.location());
    thread.add_if(compare(EQ_EXPR, thread.own(Own::thread, constant(0)), constant(0)),
                  first.finish());
    body = thread.finish();
  }
  const Copies copies(is_single ? std::vector<tree>() : part.clauses, part.directive, mentions,
                      block);
  if (copies.needs_barrier()) block.add(call("barrier", part.directive));
  body = in_task_group(part, copies.apply(body));
  if (is_scope) block.add(std::exchange(body, NULL_TREE));
  begin_share(part, block, constant(units), constant(0), constant(is_single ? 0 : 1),
              is_scope    ? ShareFlags::everyone
              : is_single ? 0
                          : ShareFlags::round_robin);
  block.add(call("enter", part.directive, {constant(0)}));
  block.add(body);
  block.add(call("exit", part.directive, {constant(0)}));
  end_share(part, copies, !part.has(OMP_CLAUSE_NOWAIT));
  broadcast(part.clauses, OMP_CLAUSE_COPYPRIVATE, part.directive, block);
}

/// The part that divides a loop among threads or tasks, if this one does.
std::optional<tree_code> Lowering::division_by(const Part& part) const {
  if (part.code() == OMP_SIMD) return part.division;
  if (part.code() != OMP_LOOP) return part.code();
  tree bind = find_clause(part.clauses, OMP_CLAUSE_BIND);
  const Environment::Construct* around = environment_.innermost();
  const tree_code outer = around != nullptr ? around->code : ERROR_MARK;
  if (bind != NULL_TREE ? OMP_CLAUSE_BIND_KIND(bind) == OMP_CLAUSE_BIND_TEAMS : outer == OMP_TEAMS)
    return OMP_DISTRIBUTE;
  if (bind != NULL_TREE ? OMP_CLAUSE_BIND_KIND(bind) == OMP_CLAUSE_BIND_PARALLEL
                        : outer == OMP_PARALLEL)
    return OMP_FOR;
  return std::nullopt;
}

void Lowering::lower_loop(Part& part) {
  const std::optional<tree_code> division = division_by(part);
  if (part.is_combined) {
    outer_ = {part.directive, std::exchange(part.clauses, {}), division};
    return part.block.add(lowered_body(part, part.code()));
  }
  Nest nest(part.construct);
  directive_at(part.directive).location = part.block.location();
  format::Directive& noted = part.note();
  noted.promise = !division                  ? Promise::lanes
                  : division == OMP_TASKLOOP ? Promise::task
                                             : Promise::iterations;
  noted.collapsed = constant_in(operand_of(part.clauses, OMP_CLAUSE_COLLAPSE)).value_or(1);
  if (!part.has(OMP_CLAUSE_ORDERED)) noted.collapsed = nest.depth();
  noted.safe_length = constant_in(operand_of(part.clauses, OMP_CLAUSE_SAFELEN));
  if (operand_of(part.clauses, OMP_CLAUSE_ORDERED) != NULL_TREE) noted.doacross.emplace();
  add_counters(part, nest);
  if (!nest.is_rectangular()) keep_last_values_in_order(part, nest);

  nests_.push_back(&nest);
  tree body = lowered_body(part, division.value_or(OMP_SIMD));
  nests_.pop_back();
  if (division == OMP_TASKLOOP) return lower_task_loop(part, nest, body);

  Block& block = part.block;
  const Copies copies(part.clauses, part.directive, mentions_of(part, body), block);
  nest.evaluate(copies, block);
  if (!division) {
    block.add(nest.build(copies.apply(body), part.directive));
    return finish_alone(part, nest, copies);
  }
  if (copies.needs_barrier()) block.add(call("barrier", part.directive));
  share_out(part, nest);
  block.add(in_task_group(part, nest.build(copies.apply(body), part.directive)));
  copies.test_steps(block, known_total(part, nest));
  end_share(part, copies, division == OMP_FOR && !part.has(OMP_CLAUSE_NOWAIT));
}

/// With the headers.
Mentions Lowering::mentions_of(const Part& part, tree body) {
  tree whole = part.construct;
  return Mentions(
      tree_cons(NULL_TREE, body,
                tree_cons(NULL_TREE, OMP_FOR_PRE_BODY(whole),
                          tree_cons(NULL_TREE, OMP_FOR_INIT(whole),
                                    tree_cons(NULL_TREE, OMP_FOR_COND(whole),
                                              build_tree_list(NULL_TREE, OMP_FOR_INCR(whole)))))));
}

/// A counter is private, and that of a `simd` loop keeps its last value.
void Lowering::add_counters(Part& part, const Nest& nest) {
  for (int level = 0; level < nest.depth(); ++level) {
    tree counter = nest.counter(level);
    const auto names_it = [&](tree clause) {
      return makes_copy(clause) && variable_of(clause) == counter;
    };
    for (tree clause : part.clauses) {
      if (names_it(clause) && OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_LINEAR)
        OMP_CLAUSE_LINEAR_NO_COPYIN(clause) = 1;
    }
    if (std::ranges::any_of(part.clauses, names_it)) continue;
    const bool keeps_last =
        part.code() == OMP_SIMD && !nest.declares(counter) && !DECL_ARTIFICIAL(counter);
    tree clause = implicit_clause(keeps_last ? OMP_CLAUSE_LINEAR : OMP_CLAUSE_PRIVATE, counter);
    if (keeps_last) OMP_CLAUSE_LINEAR_NO_COPYIN(clause) = 1;
    part.clauses.push_back(clause);
  }
}

/// The last thread's rows may all be empty, so no one thread is known to have the last values.
void Lowering::keep_last_values_in_order(const Part& part, const Nest& nest) {
  for (tree clause : part.clauses) {
    bool is_counter = false;
    for (int level = 0; level < nest.depth(); ++level)
      is_counter |= variable_of(clause) == nest.counter(level);
    if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_LASTPRIVATE && !is_counter)
      OMP_CLAUSE_LASTPRIVATE_CONDITIONAL(clause) = 1;
  }
}

void Lowering::share_out(Part& part, Nest& nest) {
  format::Directive& noted = part.note();
  tree schedule = find_clause(part.clauses, OMP_CLAUSE_SCHEDULE);
  // OpenMP leaves the default to the compiler, and GCC's is `static`.
  const int kind = schedule != NULL_TREE
                       ? OMP_CLAUSE_SCHEDULE_KIND(schedule) & OMP_CLAUSE_SCHEDULE_MASK
                       : OMP_CLAUSE_SCHEDULE_STATIC;
  noted.is_static = kind == OMP_CLAUSE_SCHEDULE_STATIC;
  noted.is_ordered = part.has(OMP_CLAUSE_ORDERED) && !noted.doacross;
  // Any other schedule may come to one block for each thread.
  tree chunk = schedule != NULL_TREE && (noted.is_static || kind == OMP_CLAUSE_SCHEDULE_DYNAMIC)
                   ? OMP_CLAUSE_SCHEDULE_CHUNK_EXPR(schedule)
                   : NULL_TREE;
  const bool is_round_robin = noted.is_static && chunk != NULL_TREE && noted.collapsed == 1;
  const abi::Word flags = (nest.includes_limit() ? ShareFlags::includes_limit : 0) |
                          (part.has(OMP_CLAUSE_ORDERED) ? ShareFlags::ordered : 0) |
                          (is_round_robin ? ShareFlags::round_robin : 0);
  begin_share(part, part.block, nest.count(), nest.total(noted.collapsed),
              chunk != NULL_TREE ? chunk : constant(0), flags);
  nest.divide(part.directive, is_round_robin, part.block);
}

tree Lowering::known_total(const Part& part, const Nest& nest) {
  return nest.is_rectangular() ? nest.total(part.note().collapsed) : NULL_TREE;
}

/// After a loop that one thread ran whole.
void Lowering::finish_alone(Part& part, const Nest& nest, const Copies& copies) {
  copies.test_steps(part.block, known_total(part, nest));
  copies.copy_out(part.block, compare(NE_EXPR, unshare_expr(nest.count()), constant(0)));
  copies.combine(part.block, part.note().promise == Promise::task);
  copies.destroy(part.block);
}

}  // namespace tbda::plugin::directives
