#include "gcc-plugin/analysis/openmp/thread_state.h"

#include "gcc-plugin/analysis/places.h"
#include "gcc-plugin/analysis/program/symbols.h"
#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/frontend/fortran_unit.h"
#include "gcc-plugin/frontend/source_text.h"

namespace tbda::plugin::openmp {
namespace {

std::string_view callee_name(gimple* statement) {
  tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  std::string_view name = callee != NULL_TREE ? name_of(callee) : "";
  if (constexpr std::string_view prefix = "__builtin_"; name.starts_with(prefix)) {
    name.remove_prefix(prefix.size());
  }
  return name;
}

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
  return names.contains(name) ? std::string(name) : "";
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
    } else if (!is_gimple_call(writer)) {
      states.push_back(gimple_vuse(writer));
    } else if (is_system_call(writer) ? only_computes(writer)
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
      if (!is_for_message) return true;
    } else if (is_gimple_call(writer) &&
               (!is_system_call(writer) ||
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

/// gfortran allocates a large temporary of constant size, and with -fopenmp declares it.
bool is_temporary_storage(tree pointer) {
  return stem_of(pointer) == "pstr" || stem_of(pointer) == "temp" ||
         std::ranges::any_of(users_of(pointer), [](gimple* user) {
           tree target = is_gimple_assign(user) ? gimple_assign_lhs(user) : void_node;
           if (TREE_CODE(target) == SSA_NAME)
             return POINTER_TYPE_P(TREE_TYPE(target)) && is_temporary_storage(target);
           tree base =
               REFERENCE_CLASS_P(target) || DECL_P(target) ? get_base_address(target) : void_node;
           return VAR_P(base) && (stem_of(base) == "atmp" || stem_of(base) == "pstr");
         });
}

std::optional<format::MovedLocal> moved_variable(tree decl) {
  if (!is_users_variable(decl)) {
    if (DECL_INITIAL(decl) != NULL_TREE) return std::nullopt;
    return format::MovedLocal{"an EQUIVALENCE or a temporary", tree_to_uhwi(DECL_SIZE_UNIT(decl))};
  }
  const expanded_location procedure = expand_location(DECL_SOURCE_LOCATION(current_function_decl));
  const expanded_location declared = expand_location(DECL_SOURCE_LOCATION(decl));
  const bool is_included = std::string_view(declared.file) != procedure.file;
  const text::FortranText& text = SourceText::of(declared.file).fortran();
  format::MovedLocal local{std::string(name_of(decl)), tree_to_uhwi(DECL_SIZE_UNIT(decl))};
  // A saved variable of a derived type would get its default values only once, and no finalisation.
  const bool is_derived = RECORD_OR_UNION_TYPE_P(strip_array_types(TREE_TYPE(decl)));
  // -finit-real and its like give an initial value that, unlike DATA, implies no SAVE.
  if ((DECL_INITIAL(decl) != NULL_TREE && !is_derived && arguments_of_option("-finit-").empty()) ||
      text.is_saved(is_included ? declared.line : procedure.line, declared.line, local.name)) {
    return std::nullopt;
  }
  const bool is_main = DECL_ASSEMBLER_NAME(current_function_decl) == get_identifier("MAIN__");
  if (!is_included && (!is_derived || is_main))
    local.save_at = text.place_for_save(procedure.line, declared.line);
  return local;
}

std::vector<format::MovedLocal> moved_locals() {
  if (!lang_GNU_Fortran() || global_options_set.x_flag_max_stack_var_size ||
      flag_max_stack_var_size <= 0)
    return {};
  const auto is_large = [](tree size) {
    return tree_fits_shwi_p(size) && tree_to_shwi(size) > flag_max_stack_var_size;
  };
  std::vector<format::MovedLocal> moved;
  varpool_node* node = nullptr;
  FOR_EACH_VARIABLE(node) {
    tree decl = node->decl;
    if (DECL_CONTEXT(decl) != current_function_decl || TREE_PUBLIC(decl) || TREE_READONLY(decl) ||
        !is_large(DECL_SIZE_UNIT(decl)))
      continue;
    if (const auto local = moved_variable(decl)) moved.push_back(*local);
  }
  for (gimple* call : all_statements()) {
    if (!gimple_call_builtin_p(call, BUILT_IN_MALLOC) || gimple_call_lhs(call) == NULL_TREE)
      continue;
    tree size = copied_value(gimple_call_arg(call, 0));
    if (is_large(size) && TREE_CODE(gimple_call_lhs(call)) == SSA_NAME &&
        is_temporary_storage(gimple_call_lhs(call))) {
      moved.push_back({"a temporary array", tree_to_uhwi(size)});
    }
  }
  std::ranges::stable_sort(moved, {}, &format::MovedLocal::name);
  return moved;
}

/// The C library takes it out of the stack of each new thread.
bool has_large_thread_local_storage() {
  constexpr std::int64_t max_bytes = 1 << 20;
  static const bool is_large = [] {
    std::int64_t bytes = 0;
    varpool_node* node = nullptr;
    FOR_EACH_DEFINED_VARIABLE(node) {
      if (DECL_THREAD_LOCAL_P(node->decl)) bytes += int_size_in_bytes(TREE_TYPE(node->decl));
    }
    return bytes > max_bytes;
  }();
  return is_large;
}

std::string objection_to_build(const std::vector<format::MovedLocal>& moved) {
  const expanded_location at = expand_location(DECL_SOURCE_LOCATION(current_function_decl));
  const std::string name = function_name(current_function_decl);
  if (lang_GNU_Fortran() && !stray_sentinel_in_unit().empty())
    return "-fopenmp would take the comment at " + stray_sentinel_in_unit() + " for code";
  if (!moved.empty() && SourceText::of(at.file).fortran().is_recursive(at.line))
    return "-fopenmp would move " + moved.front().name + " of the recursive " + name +
           " onto the stack";
  if (const std::string symbol = symbol_name(current_function_decl);
      (symbol == "omp_get_thread_num" || symbol == "omp_get_num_threads") &&
      !SourceText::of(at.file).holds("_OPENMP"))
    return "-fopenmp would share out iterations by the program's own " + symbol;
  if (has_large_thread_local_storage())
    return "-fopenmp would start threads whose thread-local variables may leave them no stack";
  static const std::set<std::string_view> masking{"sigprocmask", "pthread_sigmask", "sigblock",
                                                  "sigsetmask", "sighold"};
  const auto masks = [](gimple* statement) { return masking.contains(callee_name(statement)); };
  return std::ranges::any_of(all_statements(), masks)
             ? "-fopenmp would start threads that take the signals which " + name + " blocks"
             : "";
}

/// What <iostream> registers only flushes the standard streams.
bool registers_exit_handler(gimple* statement) {
  const std::string_view callee = callee_name(statement);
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
  if (DECL_VIRTUAL_P(decl) || DECL_STATIC_CONSTRUCTOR(decl) || DECL_STATIC_DESTRUCTOR(decl) ||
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
  note.starts_threads =
      !DECL_IN_SYSTEM_HEADER(current_function_decl) &&
      SourceText::of(DECL_SOURCE_FILE(current_function_decl)).has_own_directives();
  for (gimple* statement : all_statements()) {
    if (note.floating_environment.empty())
      note.floating_environment = floating_environment_use(statement);
    const std::string_view callee = callee_name(statement);
    note.depends_on_library_state |=
        callee == "uselocale" || (prints_errno(statement) && may_print_loops_errno(statement));
    note.starts_threads |=
        callee == "pthread_create" || callee == "thrd_create" || callee == "_M_start_thread";
    note.catches |= callee == "__cxa_begin_catch";
    note.runs_at_exit |= registers_exit_handler(statement);
    note.forks |= (callee == "fork" && !is_followed_by_exec(statement)) || callee == "daemon";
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
