#include "gcc-plugin/analysis/openmp/option.h"

#include "gcc-plugin/analysis/places.h"
#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/frontend/fortran_unit.h"
#include "gcc-plugin/frontend/macros.h"
#include "gcc-plugin/frontend/source_text.h"

namespace tbda::plugin::openmp {
namespace {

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

/// Only GNU Fortran tolerates a second SAVE.
bool can_write_save(tree decl) {
  constexpr std::size_t longest_saved_name = 61;  // that fits a line of fixed form
  const char* keyword = has_fixed_form() ? "SAVE" : "save";
  return name_of(decl).size() <= longest_saved_name &&
         macro_among(DECL_SOURCE_LOCATION(decl), {keyword, name_of(decl)}).empty() &&
         (allows_gnu_fortran() || is_surely_moved(decl));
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
  // The main program is entered once, unlike a BLOCK in it.
  const bool is_made_once =
      is_main_program() && chain_member(decl, BLOCK_VARS(DECL_INITIAL(current_function_decl)));
  if (!is_included && (!is_derived || is_made_once) && can_write_save(decl))
    local.save_at = text.place_for_save(procedure.line, declared.line);
  return local;
}

/// Without optimisation a frame has room for an unused EQUIVALENCE, although no symbol is left of
/// it.
std::vector<tree> own_statics() {
  std::vector<tree> statics;
  varpool_node* node = nullptr;
  FOR_EACH_VARIABLE(node) {
    if (DECL_CONTEXT(node->decl) == current_function_decl) statics.push_back(node->decl);
  }
  for (tree decl = optimize == 0 ? BLOCK_VARS(DECL_INITIAL(current_function_decl)) : NULL_TREE;
       decl != NULL_TREE; decl = DECL_CHAIN(decl)) {
    if (VAR_P(decl) && TREE_STATIC(decl) && TREE_CODE(TREE_TYPE(decl)) == UNION_TYPE &&
        varpool_node::get(decl) == nullptr)
      statics.push_back(decl);
  }
  return statics;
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

}  // namespace

std::vector<format::MovedLocal> moved_locals() {
  if (!lang_GNU_Fortran() || global_options_set.x_flag_max_stack_var_size ||
      flag_max_stack_var_size <= 0)
    return {};
  const auto is_large = [](tree size) {
    return tree_fits_shwi_p(size) && tree_to_shwi(size) > flag_max_stack_var_size;
  };
  std::vector<format::MovedLocal> moved;
  for (tree decl : own_statics()) {
    if (TREE_PUBLIC(decl) || TREE_READONLY(decl) || !is_large(DECL_SIZE_UNIT(decl))) continue;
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

bool is_main_program() {
  return DECL_ASSEMBLER_NAME(current_function_decl) == get_identifier("MAIN__");
}

bool is_surely_moved(tree decl) {
  const expanded_location declared = expand_location(DECL_SOURCE_LOCATION(decl));
  // The value that DATA gives cannot be told from that of -finit-real and its like.
  return DECL_INITIAL(decl) == NULL_TREE &&
         !SourceText::of(declared.file)
              .fortran()
              .may_be_saved(DECL_SOURCE_LINE(current_function_decl), declared.line,
                            name_of(decl)) &&
         !may_be_saved_from_elsewhere(declared.file, name_of(decl));
}

std::string objection_to_comments() {
  return lang_GNU_Fortran() && !stray_sentinel_in_unit().empty()
             ? "-fopenmp would take the comment at " + stray_sentinel_in_unit() + " for code"
             : "";
}

std::string objection_to_build(const std::vector<format::MovedLocal>& moved) {
  const expanded_location at = expand_location(DECL_SOURCE_LOCATION(current_function_decl));
  const std::string name = function_name(current_function_decl);
  if (std::string objection = objection_to_comments(); !objection.empty()) return objection;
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

}  // namespace tbda::plugin::openmp
