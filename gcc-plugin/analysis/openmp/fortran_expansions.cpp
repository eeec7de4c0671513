#include "gcc-plugin/analysis/openmp/fortran_expansions.h"

#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/frontend/fortran_unit.h"
#include "gcc-plugin/frontend/source_text.h"

namespace tbda::plugin::openmp {
namespace {

bool may_use_statement_function(const Candidate& loop) {
  const expanded_location keyword = expand_location(loop.source().location);
  const text::FortranText& text = SourceText::of(keyword.file).fortran();
  return std::ranges::any_of(statement_functions_of_unit(), [&](std::string_view name) {
    return (text.may_have_in_loop(keyword.line, name) || is_in_fortran_macro(name)) &&
           !is_variable_at(loop, name);
  });
}

/// A function returns an array or a string through its first argument.
bool may_return_temporary(gimple* call) {
  if (!is_gimple_call(call) || gimple_call_num_args(call) == 0) return false;
  tree first = gimple_call_arg(call, 0);
  if (TREE_CODE(first) == ADDR_EXPR) return stem_of(TREE_OPERAND(first, 0)) == "atmp";
  return stem_of(first) == "pstr";
}

/// With the members, since some stand for the variables of a host or of a COMMON block.
void add_declarations(gimple* statement, std::set<tree>& found) {
  const auto add = [](tree* node, int* /*walk_subtrees*/, void* all) -> tree {
    if (VAR_P(*node) || TREE_CODE(*node) == FIELD_DECL)
      static_cast<std::set<tree>*>(all)->insert(*node);
    return NULL_TREE;
  };
  for (unsigned i = 0; i < gimple_num_ops(statement); ++i)
    walk_tree(gimple_op_ptr(statement, i), add, &found, nullptr);
}

}  // namespace

bool is_variable_at(const Candidate& loop, std::string_view name) {
  return look_up(loop.scope(), name) ||
         std::ranges::count(loop.function().operations.references, name, &Reference::variable) > 0;
}

Expansions::Expansions(const Candidate& loop) {
  if (!lang_GNU_Fortran()) return;
  has_statement_function_ = may_use_statement_function(loop);
  find_results(loop.function().operations);
}

/// A result of constant size needs neither variables nor an allocation.
void Expansions::find_results(const Operations& operations) {
  std::set<int> calling;
  for (gimple* call : operations.calls) {
    if (may_return_temporary(call)) calling.insert(written_at(call).line);
  }
  if (calling.empty()) return;
  std::set<int> allocating;
  for (gimple* statement : all_statements()) {
    if (gimple_call_builtin_p(statement, BUILT_IN_MALLOC) || gimple_alloca_call_p(statement))
      allocating.insert(written_at(statement).line);
  }
  for (gimple* statement : all_statements()) {
    const int line = written_at(statement).line;
    add_declarations(
        statement, calling.contains(line) && allocating.contains(line) ? in_results_ : elsewhere_);
  }
}

bool Expansions::may_have_brought(tree decl) const {
  const bool is_foreign = TREE_CODE(decl) == FIELD_DECL ||
                          (is_global_var(decl) && DECL_CONTEXT(decl) != current_function_decl);
  const bool has_host = decl_function_context(current_function_decl) != NULL_TREE;
  return is_foreign && ((has_statement_function_ && has_host) ||
                        (in_results_.contains(decl) && !elsewhere_.contains(decl)));
}

}  // namespace tbda::plugin::openmp
