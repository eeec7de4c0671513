#include "gcc-plugin/instrument/teams/calls.h"

#include <threads.h>

#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/frontend/directives/placeholders.h"

namespace tbda::plugin::teams {
namespace {

using abi::Step;

constexpr std::string_view condition_wait =
    "_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE";

bool unit_starts_teams = false;

/// Those of one kind of lock. The first of `tries` never waits, and returns `busy` where it would
/// have to. Unless that is 0, they all return 0 for success.
struct LockFunctions {
  std::string take;
  std::string release;
  std::vector<std::string> tries;
  int busy;
};

/// Null if the function is none of a lock's.
const LockFunctions* lock_functions_with(const std::string& name) {
  static const std::vector<LockFunctions> kinds{
      {"omp_set_lock", "omp_unset_lock", {"omp_test_lock"}, 0},
      {"omp_set_nest_lock", "omp_unset_nest_lock", {"omp_test_nest_lock"}, 0},
      {"pthread_mutex_lock",
       "pthread_mutex_unlock",
       {"pthread_mutex_trylock", "pthread_mutex_timedlock", "pthread_mutex_clocklock"},
       EBUSY},
      {"pthread_spin_lock", "pthread_spin_unlock", {"pthread_spin_trylock"}, EBUSY},
      {"mtx_lock", "mtx_unlock", {"mtx_trylock", "mtx_timedlock"}, thrd_busy},
      {"flockfile", "funlockfile", {"ftrylockfile"}, EBUSY},
      // These may let several threads in, so `tbda check` does not vouch for such code.
      {"pthread_rwlock_rdlock",
       "pthread_rwlock_unlock",
       {"pthread_rwlock_tryrdlock", "pthread_rwlock_timedrdlock", "pthread_rwlock_clockrdlock"},
       EBUSY},
      {"pthread_rwlock_wrlock",
       "pthread_rwlock_unlock",
       {"pthread_rwlock_trywrlock", "pthread_rwlock_timedwrlock", "pthread_rwlock_clockwrlock"},
       EBUSY},
      {"sem_wait", "sem_post", {"sem_trywait", "sem_timedwait", "sem_clockwait"}, -1}};
  const auto found = std::ranges::find_if(kinds, [&](const LockFunctions& kind) {
    return name == kind.take || name == kind.release || std::ranges::count(kind.tries, name) != 0;
  });
  return found != kinds.end() ? &*found : nullptr;
}

tree declare_external(const std::string& symbol, tree type) {
  tree function = build_fn_decl(symbol.c_str(), type);
  SET_DECL_ASSEMBLER_NAME(function, DECL_NAME(function));
  DECL_VISIBILITY(function) = VISIBILITY_DEFAULT;
  DECL_VISIBILITY_SPECIFIED(function) = 1;
  return function;
}

/// Empty unless the statement calls a function that the unit does not define.
std::string external_callee(gimple* statement) {
  tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  cgraph_node* node = callee != NULL_TREE ? cgraph_node::get(callee) : nullptr;
  return callee != NULL_TREE && (node == nullptr || !node->has_gimple_body_p())
             ? symbol_name(callee)
             : "";
}

HookCall note(Step step, tree a = word(0), tree b = word(0)) {
  return hook_call("note", {word(0), word(static_cast<int>(step)), a, b, word(0)});
}

/// What initialises a local `static`, or runs under `call_once`, comes before every thread's use.
void mark_once(gcall* call, const std::string& name, Emitter& emitter) {
  tree result = gimple_call_lhs(call);
  if (name == "__cxa_guard_acquire" && result != NULL_TREE)
    return emitter.after(call, note(Step::once, word(1), result));
  if (name == "pthread_once") emitter.before(call, note(Step::once, word(1), word(1)));
  emitter.after(call, note(Step::once, word(0), word(1)));
}

/// Another thread that comes to the same stream would sleep in the library, and keep the baton.
void mark_held_streams() {
  static const std::map<std::string, int> changes{{"flockfile", 1},
                                                  {"ftrylockfile", 1},
                                                  {"funlockfile", -1},
                                                  {"_gfortran_st_read", 1},
                                                  {"_gfortran_st_read_done", -1},
                                                  {"_gfortran_st_write", 1},
                                                  {"_gfortran_st_write_done", -1}};
  Emitter emitter;
  for (gimple* statement : all_statements()) {
    const auto found = changes.find(external_callee(statement));
    if (found == changes.end()) continue;
    tree change = build_int_cst(uint64_type_node, found->second);
    if (tree failure = gimple_call_lhs(statement)) {
      change = fold_convert(uint64_type_node, build2(EQ_EXPR, boolean_type_node, failure,
                                                     build_zero_cst(TREE_TYPE(failure))));
    }
    emitter.after(statement, hook_call("hold_stream", {change}));
  }
  emitter.commit();
}

void follow_lock(gcall* call, const std::string& name, const std::string& suffix,
                 Emitter& emitter) {
  const LockFunctions* kind = lock_functions_with(name);
  if (kind == nullptr) return;
  tree lock = gimple_call_arg(call, 0);
  tree result = gimple_call_lhs(call);
  if (name == kind->release) {
    emitter.before(call, note(Step::unlock, lock));
  } else if (name != kind->take) {
    tree is_taken = result == NULL_TREE
                        ? word(1)
                        : build2(kind->busy != 0 ? EQ_EXPR : NE_EXPR, boolean_type_node, result,
                                 build_zero_cst(TREE_TYPE(result)));
    emitter.after(call, note(Step::lock, lock, is_taken));
  } else if (!stmt_ends_bb_p(call)) {
    compute_instead(
        call, hook_call("lock", {lock, gimple_call_fn(call),
                                 address_of_function(kind->tries[0] + suffix), word(kind->busy)}));
  }
}

/// Fortran's names end in an underscore.
void redirect(gcall* call, const std::string& symbol, Emitter& emitter) {
  const std::string suffix = symbol.ends_with('_') ? "_" : "";
  const std::string name = symbol.substr(0, symbol.size() - suffix.size());
  if (name == "omp_get_thread_num" || name.starts_with("omp_get_ancestor_thread_num") ||
      name == "pthread_self") {
    emitter.before(call, note(Step::asks));
  } else if (name == "omp_get_team_num" || name == "omp_get_num_teams" ||
             name == "omp_fulfill_event") {
    if (name == "omp_get_team_num") emitter.before(call, note(Step::asks));
    gimple_call_set_fndecl(call, declare_external("__tbda_" + name, gimple_call_fntype(call)));
    update_stmt(call);
  } else if (name == "pthread_cond_wait" || name == condition_wait) {
    const char* hook = name == condition_wait ? "__tbda_omp_wait_with" : "__tbda_omp_wait";
    gimple_call_set_fndecl(call, declare_external(hook, gimple_call_fntype(call)));
    update_stmt(call);
  } else if (name == "pthread_once" || name.starts_with("__cxa_guard_")) {
    mark_once(call, name, emitter);
  } else if (gimple_call_num_args(call) > 0) {
    follow_lock(call, name, suffix, emitter);
  }
}

bool is_flush(gimple* statement) {
  return gimple_call_builtin_p(statement, BUILT_IN_SYNC_SYNCHRONIZE) ||
         gimple_call_builtin_p(statement, BUILT_IN_ATOMIC_THREAD_FENCE);
}

bool is_plain_read(const Reference& reference) {
  return !reference.is_write && !reference.is_scalar() && reference.operand != NULL_TREE &&
         INTEGRAL_TYPE_P(TREE_TYPE(reference.operand));
}

/// Whether the statement is one that programs wait with.
bool suggests_waiting(gimple* statement) {
  static const std::set<std::string> callees{"sched_yield", "usleep", "nanosleep", "sleep",
                                             "GOMP_taskyield"};
  const std::string callee = external_callee(statement);
  return (gimple_has_volatile_ops(statement) && !gimple_clobber_p(statement)) ||
         callees.contains(callee) || callee.starts_with("__sync_") ||
         callee.starts_with("__atomic_") || callee.starts_with("omp_test_") ||
         callee == "__tbda_omp_exclude";
}

}  // namespace

tree runtime_hook(std::string_view name, unsigned parameters) {
  std::vector<tree> types(parameters, uint64_type_node);
  return declare_external(
      (std::string("__tbda_omp_") += name),
      build_function_type_array(uint64_type_node, static_cast<int>(parameters), types.data()));
}

HookCall hook_call(std::string_view name, std::vector<tree> arguments) {
  return {runtime_hook(name, arguments.size()), std::move(arguments)};
}

tree address_of_function(const std::string& symbol) {
  return build_fold_addr_expr(
      declare_external(symbol, build_function_type_list(void_type_node, NULL_TREE)));
}

void compute_instead(gimple* statement, HookCall call) {
  tree target = gimple_get_lhs(statement);
  if (target != NULL_TREE) call.result = make_ssa_name(uint64_type_node);
  gimple_seq statements = build_calls({call}, gimple_location(statement));
  if (target != NULL_TREE) {
    tree value = evaluate(fold_convert(TREE_TYPE(target), call.result), &statements);
    gimple_seq_add_stmt_without_update(&statements, gimple_build_assign(target, value));
  }
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  unlink_stmt_vdef(statement);
  gsi_insert_seq_before(&at, statements, GSI_SAME_STMT);
  gsi_remove(&at, true);
}

void emit_polls(const LoopTree& loops, const Inductions& inductions, const Operations& operations,
                const format::Function& notes, Emitter& emitter) {
  if (flag_openmp == 0) return;
  for (Index index = 0; index < notes.loops.size(); ++index) {
    class loop* natural = loops[index].natural;
    if (natural == nullptr || natural->latch == nullptr ||
        loops[index].form == format::LoopForm::implicit)
      continue;
    const format::LoopShape& shape = notes.loops[index].shape;
    const bool is_likely = std::ranges::any_of(statements_of_loop(natural), suggests_waiting);
    // One in memory may be the team's, as where threads draw their work from a queue.
    const bool has_counter = std::ranges::any_of(inductions.all(), [&](const Induction& one) {
      return one.loop == index && (!is_likely || TREE_CODE(one.variable) == SSA_NAME);
    });
    const bool has_limit = has_counter && shape.has_counted_test;
    if (has_limit && (!is_likely || loops[index].form == format::LoopForm::for_loop)) continue;
    const auto lies_within = [&](gimple* statement) {
      return loops.contains(index, gimple_bb(statement));
    };
    if (natural->inner == nullptr && std::ranges::any_of(statements_of_loop(natural), is_flush)) {
      for (const Reference& read : operations.references) {
        if (lies_within(read.statement) && is_plain_read(read))
          emitter.before(read.statement, note(Step::flag, read.address, read.size));
      }
    }
    const auto reads_within = [&](const Reference& one) {
      return !one.is_scalar() && lies_within(one.statement);
    };
    if (std::ranges::any_of(operations.references, reads_within) ||
        std::ranges::any_of(operations.calls, lies_within))
      emitter.on_edge(loop_latch_edge(natural),
                      hook_call("poll", {word(is_likely ? 1 : 0), word(has_limit ? 1 : 0)}));
  }
}

void redirect_library_calls() {
  if (flag_openmp != 0) mark_held_streams();
  Emitter emitter;
  for (gimple* statement : all_statements()) {
    const std::string callee = external_callee(statement);
    const bool synchronises = callee.starts_with("pthread_") ||
                              lock_functions_with(callee) != nullptr ||
                              callee.starts_with("__cxa_guard_") || callee == condition_wait;
    if (callee.starts_with("omp_") || (flag_openmp != 0 && synchronises))
      redirect(as_a<gcall*>(statement), callee, emitter);
  }
  emitter.commit();
}

void note_team() { unit_starts_teams = true; }

tree set_up_call() {
  if (!unit_starts_teams) return NULL_TREE;
  return build_call_expr(
      runtime_hook("set_up", 1), 1,
      fold_convert(uint64_type_node, address_of_function("omp_set_num_threads")));
}

}  // namespace tbda::plugin::teams
