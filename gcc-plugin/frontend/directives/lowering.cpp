#include "gcc-plugin/frontend/directives/lowering.h"

#include "gcc-plugin/compat/constructs.h"
#include "gcc-plugin/frontend/directives/atomics.h"
#include "gcc-plugin/frontend/directives/environment.h"
#include "gcc-plugin/frontend/directives/nest.h"

// clang-format off
#include <tree-nested.h>
// clang-format on

namespace tbda::plugin::directives {
namespace {

using abi::Own;
using abi::ShareFlags;
using abi::Step;
using abi::TaskFlags;
using format::Promise;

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

/// The one construct that is directly within this code, or null.
tree sole_construct_in(tree code) {
  std::vector<tree> found;
  for_each_node(code, [&](tree node) {
    if (is_construct(node)) found.push_back(node);
    return !is_construct(node);
  });
  return found.size() == 1 ? found[0] : NULL_TREE;
}

/// The next part of a combined directive, or null.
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

/// The variables whose originals the inner parts of a combined directive need.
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

/// Null if the construct has no such clause.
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

/// Removes those clauses, and returns them.
std::vector<tree> take_if(std::vector<tree>& clauses, const std::function<bool(tree)>& is_taken) {
  std::vector<tree> taken;
  std::ranges::copy_if(clauses, std::back_inserter(taken), is_taken);
  std::erase_if(clauses, is_taken);
  return taken;
}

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

class Lowering {
 public:
  void lower_within(tree* code) { walk_tree(code, visit, this, &seen_); }

 private:
  /// What the outer parts of a combined directive hand to the next.
  struct Outer {
    Index directive = none;
    std::vector<tree> clauses = {};
    std::optional<tree_code> division = {};  // the part that divides the loop
  };

  /// The construct that is being lowered.
  struct Part {
    tree construct;
    Index directive;
    std::vector<tree> clauses;  // with those that were handed down
    std::optional<tree_code> division;
    bool is_combined;  // another part follows
    Block block;

    tree_code code() const { return TREE_CODE(construct); }
    format::Directive& note() const { return directive_at(directive).note; }
    bool has(omp_clause_code code) const { return find_clause(clauses, code) != NULL_TREE; }
  };

  static tree visit(tree* node, int* goes_below, void* lowering) {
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
    } else if (TREE_CODE(code) == CALL_EXPR) {
      *node = lower_call(code);
    }
    return NULL_TREE;
  }

  /// The front ends have made calls of libgomp for some directives.
  static tree lower_call(tree code) {
    tree callee = get_callee_fndecl(code);
    if (callee == NULL_TREE || !fndecl_built_in_p(callee, BUILT_IN_NORMAL)) return code;
    switch (DECL_FUNCTION_CODE(callee)) {
      case BUILT_IN_GOMP_BARRIER:
        return fold_convert(void_type_node, call("barrier", none));
      case BUILT_IN_GOMP_TASKWAIT:
        return fold_convert(void_type_node, note(Step::taskwait, none));
      case BUILT_IN_GOMP_CANCEL:  // OpenMP lets cancellation be turned off
      case BUILT_IN_GOMP_CANCELLATION_POINT:
        return build_zero_cst(TREE_TYPE(code));
      default:
        return code;
    }
  }

  tree lower(tree construct) {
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

  Part begin_part(tree construct) {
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
  tree lowered_body(const Part& part, tree_code as) {
    environment_.enter(as, part.clauses, part.directive);
    lower_within(&OMP_BODY(part.construct));
    environment_.leave();
    return OMP_BODY(part.construct);
  }

  void lower_team(Part& part) {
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
  void hand_down(Part& part, bool is_all) {
    std::unordered_set<tree> last;
    for (tree clause : part.clauses) {
      if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_LASTPRIVATE) last.insert(variable_of(clause));
    }
    std::vector<tree> handed = take_if(part.clauses, [&](tree clause) {
      return makes_copy(clause) && (is_all || last.contains(variable_of(clause)));
    });
    outer_ = {part.directive, std::move(handed), part.division};
  }

  static bool is_real_league(const std::vector<tree>& clauses) {
    tree clause = find_clause(clauses, OMP_CLAUSE_NUM_TEAMS);
    return clause == NULL_TREE || constant_in(teams_in(clause)) != 1;
  }

  bool has_league() const {
    const Environment::Construct* teams = environment_.find({OMP_TEAMS});
    return teams == nullptr || is_real_league(teams->clauses);
  }

  static tree threads_of(const Part& part) {
    tree teams = find_clause(part.clauses, OMP_CLAUSE_NUM_TEAMS);
    tree count =
        teams != NULL_TREE ? teams_in(teams) : operand_of(part.clauses, OMP_CLAUSE_NUM_THREADS);
    if (count == NULL_TREE) count = constant(0);
    tree condition = operand_of(part.clauses, OMP_CLAUSE_IF);
    return condition != NULL_TREE ? choose(condition, count, constant(1)) : count;
  }

  /// Tasks that take part in a reduction end before it does.
  static tree in_task_group(const Part& part, tree code) {
    const auto has_tasks = [](tree clause) {
      return OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_REDUCTION && OMP_CLAUSE_REDUCTION_TASK(clause);
    };
    return std::ranges::any_of(part.clauses, has_tasks)
               ? between(Step::taskgroup, code, Step::taskgroup_end, part.block.location())
               : code;
  }

  static tree between(Step begin, tree code, Step end, location_t location) {
    Block block(location);
    block.add(note(begin, none));
    block.add(code);
    block.add(note(end, none));
    return block.finish();
  }

  static void begin_share(const Part& part, Block& block, tree count, tree total, tree chunk,
                          abi::Word flags) {
    block.add(call("share", part.directive, {count, total, chunk, constant(flags), constant(0)}));
  }

  static void end_share(Part& part, const Copies& copies, bool has_barrier) {
    Block& block = part.block;
    copies.copy_out(
        block, copies.has_last_values() ? block.own(Own::is_last, boolean_true_node) : NULL_TREE);
    copies.combine(block, true);
    block.add(call("leave", part.directive));
    copies.destroy(block);
    part.note().is_nowait = !has_barrier;
    if (has_barrier) block.add(call("barrier", part.directive));
  }

  void lower_shared_block(Part& part) {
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
  std::optional<tree_code> division_by(const Part& part) const {
    if (part.code() == OMP_SIMD) return part.division;
    if (part.code() != OMP_LOOP) return part.code();
    tree bind = find_clause(part.clauses, OMP_CLAUSE_BIND);
    const Environment::Construct* around = environment_.innermost();
    const tree_code outer = around != nullptr ? around->code : ERROR_MARK;
    if (bind != NULL_TREE ? OMP_CLAUSE_BIND_KIND(bind) == OMP_CLAUSE_BIND_TEAMS
                          : outer == OMP_TEAMS)
      return OMP_DISTRIBUTE;
    if (bind != NULL_TREE ? OMP_CLAUSE_BIND_KIND(bind) == OMP_CLAUSE_BIND_PARALLEL
                          : outer == OMP_PARALLEL)
      return OMP_FOR;
    return std::nullopt;
  }

  void lower_loop(Part& part) {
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
    end_share(part, copies, division == OMP_FOR && !part.has(OMP_CLAUSE_NOWAIT));
  }

  /// With the headers.
  static Mentions mentions_of(const Part& part, tree body) {
    tree whole = part.construct;
    return Mentions(tree_cons(
        NULL_TREE, body,
        tree_cons(NULL_TREE, OMP_FOR_PRE_BODY(whole),
                  tree_cons(NULL_TREE, OMP_FOR_INIT(whole),
                            tree_cons(NULL_TREE, OMP_FOR_COND(whole),
                                      build_tree_list(NULL_TREE, OMP_FOR_INCR(whole)))))));
  }

  /// A counter is private, and that of a `simd` loop keeps its last value.
  static void add_counters(Part& part, const Nest& nest) {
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
  static void keep_last_values_in_order(const Part& part, const Nest& nest) {
    for (tree clause : part.clauses) {
      bool is_counter = false;
      for (int level = 0; level < nest.depth(); ++level)
        is_counter |= variable_of(clause) == nest.counter(level);
      if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_LASTPRIVATE && !is_counter)
        OMP_CLAUSE_LASTPRIVATE_CONDITIONAL(clause) = 1;
    }
  }

  static void share_out(Part& part, Nest& nest) {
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

  /// After a loop that one thread ran whole.
  static void finish_alone(Part& part, const Nest& nest, const Copies& copies) {
    copies.copy_out(part.block, compare(NE_EXPR, unshare_expr(nest.count()), constant(0)));
    copies.combine(part.block, part.note().promise == Promise::task);
    copies.destroy(part.block);
  }

  /// Each iteration is a task.
  void lower_task_loop(Part& part, Nest& nest, tree body) {
    Block& block = part.block;
    const Mentions mentions = mentions_of(part, body);
    append(part.clauses,
           environment_.implicit_clauses(OMP_TASKLOOP, part.clauses, {}, Mentions(body)));
    const Mentions headers = mentions_of(part, NULL_TREE);
    // A value that passes from the first iteration to the last needs them to be one task's.
    const bool is_one_task = part.has(OMP_CLAUSE_FIRSTPRIVATE) && part.has(OMP_CLAUSE_LASTPRIVATE);
    const std::vector<tree> of_task = take_if(part.clauses, [&](tree clause) {
      const omp_clause_code code = OMP_CLAUSE_CODE(clause);
      return !is_one_task && (code == OMP_CLAUSE_PRIVATE || code == OMP_CLAUSE_FIRSTPRIVATE) &&
             !headers.written.contains(variable_of(clause));
    });
    const Copies copies(part.clauses, part.directive, mentions, block);
    copies.exempt(block);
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

  static tree task_flags(const Part& part) {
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
  void lower_task(Part& part) {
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
  static tree add_task(const Part& part, const std::vector<tree>& clauses, tree body, tree flags,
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

  static tree dependence(const Part& part, tree clause, Block& block) {
    tree place = OMP_CLAUSE_DECL(clause);
    const omp_clause_depend_kind kind = OMP_CLAUSE_DEPEND_KIND(clause);
    const bool is_known = kind == OMP_CLAUSE_DEPEND_IN || kind == OMP_CLAUSE_DEPEND_OUT ||
                          kind == OMP_CLAUSE_DEPEND_INOUT ||
                          kind == OMP_CLAUSE_DEPEND_MUTEXINOUTSET;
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

  /// The constructs that promise nothing of their own.
  tree lower_block(tree construct) {
    const tree_code code = TREE_CODE(construct);
    Block block(input_location);
    lower_within(&OMP_BODY(construct));
    tree body = OMP_BODY(construct);
    if (code == OMP_SECTION) {
      block.add_if(block.own(Own::is_turn, boolean_true_node), body);
    } else if (code == OMP_MASTER || code == omp_masked) {
      tree filter = code == OMP_MASTER
                        ? NULL_TREE
                        : operand_of(clauses_in(OMP_CLAUSES(construct)), omp_clause_filter);
      if (filter != NULL_TREE) block.add(note(Step::asks, none));
      block.add_if(compare(EQ_EXPR, block.own(Own::thread, constant(0)),
                           filter != NULL_TREE ? filter : constant(0)),
                   body);
    } else if (code == OMP_CRITICAL) {
      tree name = OMP_CRITICAL_NAME(construct);
      // The top bit keeps it apart from the address of any lock.
      tree hash = constant(htab_hash_string(name != NULL_TREE ? IDENTIFIER_POINTER(name) : "") |
                           abi::Word{1} << 63);
      block.add(call("exclude", none, {constant(static_cast<int>(Step::lock)), hash, constant(0)}));
      block.add(body);
      block.add(
          call("exclude", none, {constant(static_cast<int>(Step::unlock)), hash, constant(0)}));
    } else if (code == OMP_TASKGROUP) {
      block.add(between(Step::taskgroup, body, Step::taskgroup_end, block.location()));
    } else if (code == OMP_ORDERED) {
      lower_ordered(construct, block);
    } else {
      block.add(body);
    }
    return block.finish();
  }

  /// Iterations run in their order anyway, so nothing has to wait.
  void lower_ordered(tree construct, Block& block) {
    const Environment::Construct* loop = environment_.find({OMP_FOR, OMP_SIMD});
    format::Directive* noted = loop != nullptr ? &directive_at(loop->directive).note : nullptr;
    if (noted == nullptr || !noted->doacross) {
      if (noted != nullptr) noted->is_ordered = true;
      return block.add(
          between(Step::ordered, OMP_BODY(construct), Step::ordered_end, block.location()));
    }
    const std::uint32_t line = LOCATION_LINE(block.location());
    for (tree clause : clauses_in(OMP_ORDERED_CLAUSES(construct))) {
      (is_sink(clause) ? noted->doacross->wait_line : noted->doacross->post_line) = line;
      if (!is_sink(clause)) continue;
      std::vector<std::int64_t>& distances = noted->doacross->waits.emplace_back();
      for (tree entry = OMP_CLAUSE_DECL(clause); entry != NULL_TREE; entry = TREE_CHAIN(entry)) {
        const std::optional<std::int64_t> distance = distance_of(entry, distances.size());
        if (!distance) noted->unchecked = "it waits at a distance that is not constant";
        distances.push_back(distance.value_or(0));
      }
    }
  }

  /// gfortran divides the offset by the step of a loop that it counts from 0.
  std::optional<std::int64_t> distance_of(tree entry, int level) const {
    tree offset = TREE_PURPOSE(entry);
    if (level >= nests_.back()->depth()) return std::nullopt;
    std::optional<std::int64_t> step = nests_.back()->constant_step(level);
    if (TREE_CODE(offset) == TRUNC_DIV_EXPR) {
      tree divisor = TREE_OPERAND(offset, 1);
      step = tree_fits_shwi_p(divisor) ? std::optional(tree_to_shwi(divisor)) : std::nullopt;
      offset = TREE_OPERAND(offset, 0);
    }
    if (TREE_CODE(offset) != INTEGER_CST || step.value_or(0) == 0) return std::nullopt;
    return (is_negative_offset(entry) ? 1 : -1) * std::abs(int_cst_value(offset)) /
           step.value_or(1);
  }

  Environment environment_;
  Outer outer_;
  std::vector<const Nest*> nests_;

  hash_set<tree> seen_;
};

/// GCC lowers all of a function that has a construct unknown here.
bool can_lower(tree body) {
  bool has_any = false;
  bool has_unknown = false;
  for_each_node(body, [&](tree node) {
    has_any |= is_construct(node) || is_atomic_construct(node) || TREE_CODE(node) == CALL_EXPR;
    has_unknown |= is_transforming_construct(node);
    return true;
  });
  return has_any && !has_unknown;
}

}  // namespace
}  // namespace tbda::plugin::directives

void tbda::plugin::lower_directives(tree function) {
  tree& body = DECL_SAVED_TREE(function);
  if ((flag_openmp != 0 || flag_openmp_simd != 0) && directives::can_lower(body)) {
    // gfortran leaves these two at odds, which `push_cfun` does not allow.
    struct function* const outer = cfun;
    tree outer_decl = std::exchange(current_function_decl, function);
    set_cfun(DECL_STRUCT_FUNCTION(function));
    directives::Lowering().lower_within(&body);
    set_cfun(outer);
    current_function_decl = outer_decl;
  }
  cgraph_node* node = lang_GNU_C() ? cgraph_node::get(function) : nullptr;
  for (node = node != nullptr ? first_nested_function(node) : nullptr; node != nullptr;
       node = next_nested_function(node)) {
    lower_directives(node->decl);
  }
}
