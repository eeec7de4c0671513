#include "gcc-plugin/analysis/openmp/thread_state.h"

#include "gcc-plugin/analysis/places.h"
#include "gcc-plugin/analysis/program/symbols.h"
#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/analysis/walks.h"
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
  if ((DECL_INITIAL(decl) != NULL_TREE && !is_derived) ||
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
  if (const char* file = DECL_SOURCE_FILE(current_function_decl); lang_GNU_Fortran()) {
    if (const std::uint32_t line = SourceText::of(file).fortran().stray_sentinel()) {
      note.no_build = "-fopenmp would take the comment at " + std::string(file) + ":" +
                      std::to_string(line) + " for code";
    }
  }
  const auto check_file = [&](tree decl) {
    if (!DECL_IN_SYSTEM_HEADER(decl))
      note.has_threadprivate |= SourceText::of(DECL_SOURCE_FILE(decl)).has_threadprivate();
  };
  check_file(current_function_decl);
  note.starts_threads =
      !DECL_IN_SYSTEM_HEADER(current_function_decl) &&
      SourceText::of(DECL_SOURCE_FILE(current_function_decl)).has_own_directives();
  bool executes = false;
  for (gimple* statement : all_statements()) {
    if (note.floating_environment.empty())
      note.floating_environment = floating_environment_use(statement);
    const std::string_view callee = callee_name(statement);
    note.depends_on_library_state |= callee == "uselocale";
    note.starts_threads |=
        callee == "pthread_create" || callee == "thrd_create" || callee == "_M_start_thread";
    note.catches |= callee == "__cxa_begin_catch";
    note.runs_at_exit |= registers_exit_handler(statement);
    note.forks |= callee == "fork" || callee == "daemon";
    executes |= callee.starts_with("exec") && is_system_call(statement);
    for_each_variable(statement, [&](tree decl) {
      if (is_global_var(decl)) check_file(decl);
    });
  }
  note.forks &= !executes;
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
