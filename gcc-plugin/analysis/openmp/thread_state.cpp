#include "gcc-plugin/analysis/openmp/thread_state.h"

#include "gcc-plugin/analysis/openmp/option.h"
#include "gcc-plugin/analysis/openmp/stop_flags.h"
#include "gcc-plugin/analysis/places.h"
#include "gcc-plugin/analysis/program/symbols.h"
#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/frontend/source_text.h"

namespace tbda::plugin::openmp {
namespace {

/// The rounding mode, the traps and the flags.
std::string floating_environment_use(gimple* statement) {
  if (auto* code = dyn_cast<gasm*>(statement)) {
    const std::string_view text = gimple_asm_string(code);
    const auto holds = [&](const char* word) { return text::contains(text, word); };
    return std::ranges::any_of(std::array{"mxcsr", "fldcw", "fldenv", "stsw"}, holds) ? "asm" : "";
  }
  static const std::set<std::string_view> names{"fesetround",
                                                "fesetenv",
                                                "feupdateenv",
                                                "feholdexcept",
                                                "fesetmode",
                                                "fetestexcept",
                                                "fegetexceptflag",
                                                "fegetenv",
                                                "feenableexcept",
                                                "fedisableexcept",
                                                "ia32_ldmxcsr",
                                                "ia32_stmxcsr",
                                                "ieee_set_rounding_mode",
                                                "ieee_set_underflow_mode",
                                                "ieee_set_halting_mode",
                                                "ieee_get_flag",
                                                "ieee_set_status",
                                                "ieee_get_status",
                                                "ieee_set_modes"};
  const std::string_view name = callee_name(statement);
  return names.contains(name) && !is_gathering_flags(statement) ? std::string(name) : "";
}

bool is_system_call(gimple* statement) {
  tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  return callee != NULL_TREE && (DECL_IN_SYSTEM_HEADER(callee) || fndecl_built_in_p(callee));
}

/// Whether all that becomes of the value passes the test.
bool all_uses(tree value, const std::function<bool(gimple*)>& test) {
  return std::ranges::all_of(users_of(value), [&](gimple* user) {
    return gimple_assign_ssa_name_copy_p(user) ? all_uses(gimple_assign_lhs(user), test)
                                               : test(user);
  });
}

/// Whether the call prints the text for `errno`.
bool prints_errno(gimple* call) {
  static const std::set<std::string_view> names{"perror", "err", "verr", "warn", "vwarn"};
  if (!is_system_call(call)) return false;
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    tree argument = gimple_call_arg(call, i);
    const char* format = TREE_CODE(argument) == ADDR_EXPR ? c_getstr(argument) : nullptr;
    if (format != nullptr && text::contains(format, "%m") &&
        text::contains(callee_name(call), "printf"))
      return true;
  }
  return names.contains(callee_name(call));
}

/// A message at the start of a function is about the call that has just failed in its caller, if it
/// depends on a test or the function never returns.
bool is_about_callers_failure(gimple* message) {
  return gimple_bb(message) != single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun)) ||
         EDGE_COUNT(EXIT_BLOCK_PTR_FOR_FN(cfun)->preds) == 0;
}

bool is_in_other_loop(gimple* call, gimple* reader) {
  return !flow_bb_inside_loop_p(gimple_bb(call)->loop_father, gimple_bb(reader));
}

/// Whether the function has the address of `errno` under another name.
bool keeps_errnos_address(gimple* call) {
  tree address = callee_name(call) == "__errno_location" ? gimple_call_lhs(call) : NULL_TREE;
  if (address == NULL_TREE ||
      DECL_IN_SYSTEM_HEADER(inlined_from(call) != NULL_TREE ? inlined_from(call)
                                                            : current_function_decl))
    return false;
  const auto goes_through_it = [&](gimple* user) {
    return gimple_assign_single_p(user) ? gimple_assign_rhs1(user) != address
                                        : gimple_store_p(user);
  };
  return TREE_CODE(address) != SSA_NAME || is_users_variable(SSA_NAME_VAR(address)) ||
         !std::ranges::all_of(users_of(address), goes_through_it);
}

/// Such a message is about the call that has just failed, unless it follows the program's own code
/// or mathematics whatever they have given.
bool may_print_loops_errno(gimple* message) {
  std::unordered_set<tree> visited;
  for (std::vector<tree> states{gimple_vuse(message)}; !states.empty();) {
    tree state = states.back();
    states.pop_back();
    if (state == NULL_TREE || !visited.insert(state).second) continue;
    gimple* writer = SSA_NAME_DEF_STMT(state);
    if (auto* phi = dyn_cast<gphi*>(writer)) {
      for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i)
        states.push_back(gimple_phi_arg_def(phi, i));
    } else if (SSA_NAME_IS_DEFAULT_DEF(state)) {
      if (!is_about_callers_failure(message)) return true;
    } else if (!is_gimple_call(writer)) {
      states.push_back(gimple_vuse(writer));
    } else if (is_system_call(writer) ? only_computes(writer) || is_in_other_loop(writer, message)
                                      : gimple_bb(writer) == gimple_bb(message)) {
      return true;
    }
  }
  return false;
}

/// Whether the child of this call comes to an `exec` or to its end before it can come to a loop.
bool is_followed_by_exec(gimple* fork) {
  const auto taken_by_child = [&](basic_block block) -> edge {
    gimple* last = last_statement(block);
    auto* choice = safe_dyn_cast<gswitch*>(last);
    auto* test = safe_dyn_cast<gcond*>(last);
    if (choice == nullptr && test == nullptr) return nullptr;
    tree value = test != nullptr ? gimple_cond_lhs(test) : gimple_switch_index(choice);
    if (copied_value(value) != gimple_call_lhs(fork)) return nullptr;
    value = build_zero_cst(TREE_TYPE(value));
    if (test != nullptr)
      value = fold_build2(gimple_cond_code(test), boolean_type_node, value, gimple_cond_rhs(test));
    return TREE_CODE(value) == INTEGER_CST ? find_taken_edge(block, value) : nullptr;
  };
  const std::function<bool(basic_block)> ends =
      [&, visited = std::set<basic_block>()](basic_block block) mutable {
        if (block->index == EXIT_BLOCK) return false;
        if (!visited.insert(block).second) return true;
        bool has_forked = block != gimple_bb(fork);
        if (has_forked && block->loop_father->header == block) return false;
        for (gimple* statement : statements_of(block)) {
          if (has_forked && is_gimple_call(statement) && !is_system_call(statement)) return false;
          if (has_forked && callee_name(statement).starts_with("exec")) return true;
          has_forked |= statement == fork;
        }
        if (edge taken = taken_by_child(block)) return ends(taken->dest);
        for (edge jump : block->succs) {
          if ((jump->flags & EDGE_EH) == 0 && !ends(jump->dest)) return false;
        }
        return true;
      };
  return ends(gimple_bb(fork));
}

/// Whether this read of `errno` could tell what the mathematics in a loop has set it to.
bool may_see_loops_errno(gimple* load) {
  if (!is_gimple_assign(load) || TREE_CODE(gimple_assign_lhs(load)) != SSA_NAME) return true;
  const auto asks_for_other_error = [](gimple* user) {
    tree code = is_a<gcond*>(user) ? gimple_cond_rhs(user) : void_node;
    return tree_fits_shwi_p(code) && !integer_zerop(code) && tree_to_shwi(code) != EDOM &&
           tree_to_shwi(code) != ERANGE;
  };
  if (all_uses(gimple_assign_lhs(load), asks_for_other_error)) return false;
  // A message is about the call that has just failed, here or in the caller.
  const bool is_for_message = all_uses(gimple_assign_lhs(load), [](gimple* user) {
    return callee_name(user).starts_with("strerror");
  });
  std::unordered_set<tree> visited;
  for (std::vector<tree> states{gimple_vuse(load)}; !states.empty();) {
    tree state = states.back();
    states.pop_back();
    if (!visited.insert(state).second) continue;
    gimple* writer = SSA_NAME_DEF_STMT(state);
    if (auto* phi = dyn_cast<gphi*>(writer)) {
      for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i)
        states.push_back(gimple_phi_arg_def(phi, i));
    } else if (SSA_NAME_IS_DEFAULT_DEF(state)) {
      if (!is_for_message || !is_about_callers_failure(load)) return true;
    } else if (is_gimple_call(writer) &&
               (!is_system_call(writer) || is_in_other_loop(writer, load) ||
                (only_computes(writer) && gimple_bb(writer) != gimple_bb(load)))) {
      return true;
    } else if (is_gimple_call(writer)
                   ? !is_for_message
                   : root_variable(gimple_get_lhs(writer) != NULL_TREE ? gimple_get_lhs(writer)
                                                                       : void_node) != "errno") {
      states.push_back(gimple_vuse(writer));
    }
  }
  return false;
}

/// glibc renews only the calling thread's tables of characters. That does no harm at the start of
/// `main`, where there is no other yet.
bool may_leave_threads_in_old_locale(gimple* call) {
  const std::string_view callee = callee_name(call);
  if (callee == "uselocale") return true;
  const bool sets_it = callee == "setlocale" ? gimple_call_num_args(call) == 2 &&
                                                   !integer_zerop(gimple_call_arg(call, 1))
                                             : callee == "global" && is_system_call(call);
  if (!sets_it) return false;
  for (gimple* earlier : statements_of(single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun)))) {
    if (earlier == call) return !MAIN_NAME_P(DECL_ASSEMBLER_NAME(current_function_decl));
    if (is_gimple_call(earlier) && !is_system_call(earlier)) break;
  }
  return true;
}

/// What <iostream> registers only flushes the standard streams. That matters once they have
/// buffers of their own, as a second thread in `exit` would not wait for it.
bool registers_exit_handler(gimple* statement) {
  const std::string_view callee = callee_name(statement);
  if (callee == "sync_with_stdio" || callee == "__cxa_thread_atexit") return true;
  if (callee != "atexit" && callee != "on_exit" && callee != "__cxa_atexit" &&
      callee != "at_quick_exit")
    return false;
  tree handler =
      gimple_call_num_args(statement) > 0 ? copied_value(gimple_call_arg(statement, 0)) : void_node;
  return TREE_CODE(handler) != ADDR_EXPR ||
         !symbol_name(TREE_OPERAND(handler, 0)).starts_with("_ZNSt8ios_base4InitD");
}

void add_link_names(symtab_node* node, std::vector<std::string>& symbols) {
  symbols.push_back(link_name(node->decl));
  ipa_ref* alias = nullptr;
  FOR_EACH_ALIAS(node, alias) add_link_names(alias->referring, symbols);
}

void describe_linkage(format::OpenMpFunction& note) {
  tree decl = current_function_decl;
  add_link_names(cgraph_node::get(decl), note.symbols);
  note.is_public = TREE_PUBLIC(decl);
  note.is_inline = DECL_COMDAT(decl);
  note.is_replaceable = !note.is_inline && (DECL_WEAK(decl) || DECL_EXTERNAL(decl));
  note.is_system = DECL_IN_SYSTEM_HEADER(decl);
  note.runs_at_exit = DECL_STATIC_DESTRUCTOR(decl);
  if (DECL_STATIC_CONSTRUCTOR(decl) || DECL_STATIC_DESTRUCTOR(decl) ||
      lookup_attribute("used", DECL_ATTRIBUTES(decl)) != NULL_TREE ||
      MAIN_NAME_P(DECL_ASSEMBLER_NAME(decl)) || (flag_shlib && note.is_public))
    note.pointers.exposed.push_back(link_name(decl));
}

}  // namespace

bool may_use_library_state(gimple* statement) {
  return is_gimple_call(statement) && !gimple_call_internal_p(statement) &&
         ((gimple_call_flags(statement) & ECF_CONST) == 0 ||
          callee_name(statement).starts_with("__ctype"));
}

format::OpenMpFunction describe_function(const Operations& operations) {
  format::OpenMpFunction note;
  note.is_fixed_form = lang_GNU_Fortran() && has_fixed_form();
  note.moved_locals = moved_locals();
  describe_linkage(note);
  note.no_build = objection_to_build(note.moved_locals);
  const auto check_file = [&](tree decl) {
    if (!DECL_IN_SYSTEM_HEADER(decl))
      note.has_threadprivate |= SourceText::of(DECL_SOURCE_FILE(decl)).has_threadprivate();
  };
  check_file(current_function_decl);
  note.starts_threads = has_own_directives();
  for (gimple* statement : all_statements()) {
    if (note.floating_environment.empty())
      note.floating_environment = floating_environment_use(statement);
    const std::string_view callee = callee_name(statement);
    note.depends_on_library_state |= may_leave_threads_in_old_locale(statement) ||
                                     keeps_errnos_address(statement) ||
                                     (prints_errno(statement) && may_print_loops_errno(statement));
    note.starts_threads |=
        callee == "pthread_create" || callee == "thrd_create" || callee == "_M_start_thread";
    note.catches |= callee == "__cxa_begin_catch";
    note.runs_at_exit |= registers_exit_handler(statement);
    const bool forks = callee == "fork" || callee == "_Fork" || callee == "forkpty";
    note.forks |= (forks && !is_followed_by_exec(statement)) || callee == "daemon";
    for_each_variable(statement, [&](tree decl) {
      if (is_global_var(decl)) check_file(decl);
    });
  }
  for (const Reference& reference : operations.references) {
    tree callee = inlined_from(reference.statement);
    if (reference.variable == "errno" && !reference.is_write && !reference.is_scalar() &&
        !DECL_IN_SYSTEM_HEADER(callee != NULL_TREE ? callee : current_function_decl)) {
      note.depends_on_library_state |= may_see_loops_errno(reference.statement);
    }
  }
  return note;
}

}  // namespace tbda::plugin::openmp
