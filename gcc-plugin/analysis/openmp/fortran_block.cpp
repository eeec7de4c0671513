// gfortran takes a name for the BLOCK's own unless it already knows what the name is outside.
#include "gcc-plugin/analysis/openmp/fortran_block.h"

#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/analysis/openmp/links.h"
#include "gcc-plugin/analysis/openmp/objects.h"
#include "gcc-plugin/analysis/openmp/option.h"
#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/frontend/fortran_unit.h"
#include "gcc-plugin/frontend/macros.h"
#include "gcc-plugin/frontend/source_text.h"

namespace tbda::plugin::openmp {
namespace {

bool is_mentioned_outside(const Candidate& loop, tree variable) {
  bool is_mentioned = false;
  for (gimple* statement : all_statements()) {
    if (loop.contains(statement) || gimple_clobber_p(statement)) continue;
    for_each_variable(statement, [&](tree other) { is_mentioned |= whole_of(other) == variable; });
  }
  return is_mentioned;
}

/// One with an implicit type, or the function's result.
bool would_be_captured(const Candidate& loop, tree decl) {
  decl = whole_of(decl);
  if (name_of(decl).starts_with("__result") || TREE_CODE(decl) == RESULT_DECL) return true;
  if (!is_users_variable(decl) || !VAR_P(decl) || loop.is_local(decl)) return false;
  const expanded_location keyword = expand_location(loop.source().location);
  const expanded_location first = expand_location(DECL_SOURCE_LOCATION(decl));
  const bool is_new = first.file != nullptr && std::string_view(first.file) == keyword.file &&
                      first.line >= keyword.line;
  return is_new && is_mentioned_outside(loop, decl);
}

/// With -fno-automatic its variables are static, and two threads in the procedure would share them.
/// No two are in the main program, nor in a loop whose counter is static too.
bool may_share_its_variables(const Header& header) {
  constexpr int largest_descriptor = 400;
  if (flag_max_stack_var_size < 0 || flag_max_stack_var_size >= largest_descriptor) return false;
  const expanded_location procedure = expand_location(DECL_SOURCE_LOCATION(current_function_decl));
  tree counter = header.variable != NULL_TREE ? get_base_address(header.variable) : void_node;
  return !(VAR_P(counter) && is_global_var(counter)) && !is_main_program() &&
         !SourceText::of(procedure.file).fortran().is_recursive(procedure.line);
}

/// Among the words that a patch writes there.
bool has_macro(location_t loop) {
  return !macro_among(
              loop, {"block", "integer(", "real(", "complex(", "logical(", "allocatable", "target",
                     "intrinsic", "allocate(", "deallocate(", "stat", "call", "where(",
                     "concurrent(", "cycle", "sign(", "aimag(", "save", "parameter"})
              .empty();
}

/// Whether `real(kind(x))` may differ from `x`, as one option changes the kind that another gives.
bool may_change_kinds_twice() {
  return flag_real8_kind != 0 &&
         (flag_real4_kind != 0 || !arguments_of_option("-fdefault-").empty());
}

/// Whether gfortran may take it for a name of any TARGET.
bool may_be_pointer(const Candidate& loop, tree address) {
  if (const Object object = object_at(loop, address); object.is_named())
    return object.kind == Object::Kind::referent && !TYPE_RESTRICT(TREE_TYPE(object.decl));
  tree start = target_of(address);
  gimple* load = TREE_CODE(start) == SSA_NAME ? SSA_NAME_DEF_STMT(start) : nullptr;
  tree place = load != nullptr && gimple_assign_load_p(load) ? gimple_assign_rhs1(load) : void_node;
  return !leads_into_container(place) || may_be_pointer(loop, build_fold_addr_expr(place));
}

}  // namespace

bool may_need_temporary(const Candidate& loop) {
  const text::FortranText& text = SourceText::of(LOCATION_FILE(loop.source().location)).fortran();
  const auto line_of = [](gimple* statement) { return written_at(statement).line; };
  // Array syntax, FORALL and what gfortran makes a `memcpy` of.
  const auto is_on_arrays = [&](gimple* statement) {
    const Index around = loop.function().loops.loop_of(statement);
    return is_in_array_statement(loop.function().loops, statement) ||
           gimple_call_builtin_p(statement, BUILT_IN_NORMAL) ||
           (around != none &&
            text.is_forall_at(LOCATION_LINE(loop.function().loops[around].location)));
  };
  std::vector<int> writing;
  std::vector<int> pointing;
  for (const Index index : loop.references()) {
    const Reference& reference = loop.reference(index);
    if (reference.is_scalar() || reference.is_hidden || !is_on_arrays(reference.statement))
      continue;
    if (reference.is_write) writing.push_back(line_of(reference.statement));
    if (may_be_pointer(loop, reference.address)) pointing.push_back(line_of(reference.statement));
  }
  const auto are_one = [&](int one, int other) { return text.is_one_statement(one, other); };
  // A function that gives an array, or an elemental subroutine.
  const auto fills_array = [&](gimple* call) {
    return is_gimple_call(call) && VOID_TYPE_P(gimple_call_return_type(as_a<gcall*>(call))) &&
           (is_on_arrays(call) || text.is_assignment_at(line_of(call)));
  };
  return std::ranges::find_first_of(writing, pointing, are_one) != writing.end() ||
         std::ranges::any_of(loop.calls(), fills_array);
}

bool fits_in_block(const Candidate& loop, const Header& header, const Speller& speller) {
  if (may_share_its_variables(header) || has_macro(loop.source().location) ||
      may_change_kinds_twice())
    return false;
  if (!allows_gnu_fortran() || !speller.has_intrinsics({"kind", "move_alloc"})) return false;
  const expanded_location keyword = expand_location(loop.source().location);
  const text::FortranText& text = SourceText::of(keyword.file).fortran();
  const std::uint32_t procedure = DECL_SOURCE_LINE(current_function_decl);
  bool fits = true;
  for (gimple* statement : loop.statements()) {
    for_each_variable(statement, [&](tree decl) { fits &= !would_be_captured(loop, decl); });
  }
  for (gimple* call : loop.calls()) {
    tree callee = is_gimple_call(call) ? gimple_call_fndecl(call) : NULL_TREE;
    const bool has_interface = callee != NULL_TREE && DECL_CONTEXT(callee) != NULL_TREE &&
                               TREE_CODE(DECL_CONTEXT(callee)) != TRANSLATION_UNIT_DECL;
    fits &= callee == NULL_TREE || has_interface ||
            text.is_known_as_procedure(procedure, keyword.line, name_of(callee));
  }
  // Those that it shares with its internal procedures have no declaration of their own any more.
  const std::set<std::string_view> known = text.names_ahead(procedure, keyword.line);
  for (const Index index : loop.references()) {
    const Object object = object_of(loop, loop.reference(index));
    const bool is_shared = object.decl != NULL_TREE && TREE_CODE(object.decl) == FIELD_DECL &&
                           is_host_variable(object.decl) && !object.is_permanent();
    fits &= !is_shared || known.contains(loop.reference(index).variable);
  }
  for (const std::string_view name : text.typed_names_with_arguments(procedure, keyword.line))
    fits &= is_variable_at(loop, name) || text.is_known_as_procedure(procedure, keyword.line, name);
  // A statement function goes on seeing the variables that the BLOCK hides.
  return fits && !speller.expansions().has_statement_function();
}

bool may_be_read_only(const Candidate& loop, std::string_view array) {
  const expanded_location keyword = expand_location(loop.source().location);
  const text::FortranText& text = SourceText::of(keyword.file).fortran();
  return !text.assigns_in_loop(keyword.line, array) &&
         (text.may_have_intent_in(DECL_SOURCE_LINE(current_function_decl), keyword.line, array) ||
          may_have_intent_in_from_elsewhere(keyword.file, array) || may_be_protected(array));
}

}  // namespace tbda::plugin::openmp
