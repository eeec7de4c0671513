#include "gcc-plugin/analysis/openmp/candidate.h"

#include "gcc-plugin/analysis/places.h"
#include "gcc-plugin/analysis/roles/storage.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/frontend/concurrent.h"

namespace tbda::plugin::openmp {
namespace {

/// As `bind(c, name="fork")` gives a function of C, whatever Fortran calls it.
bool has_binding_label(tree function) {
  if (!lang_GNU_Fortran() || !DECL_EXTERNAL(function) || fndecl_built_in_p(function)) return false;
  const std::string symbol = symbol_name(function);
  return !symbol.starts_with(std::string(name_of(function)) + "_") &&
         symbol.find("_MOD_") == std::string::npos;
}

}  // namespace

Candidate::Candidate(const Analyses& function, Index index) : function_(function), index_(index) {
  for (std::vector<basic_block> pending{natural()->header}; !pending.empty();) {
    basic_block block = pending.back();
    pending.pop_back();
    if (!function.loops.contains(index, block) ||
        std::ranges::count(reallocations_, block, &Reallocation::entry) > 0)
      continue;
    blocks_.push_back(block);
    members_.insert(block);
    std::ranges::copy(statements_of(block), std::back_inserter(statements_));
    for (basic_block next = first_dom_son(CDI_DOMINATORS, block); next != nullptr;
         next = next_dom_son(CDI_DOMINATORS, next)) {
      if (next->index != EXIT_BLOCK) pending.push_back(next);
    }
  }
  for (Index at = 0; at < function.operations.references.size(); ++at) {
    if (!reference(at).is_scalar() && contains(reference(at).statement)) references_.push_back(at);
  }
  std::ranges::copy_if(function.operations.calls, std::back_inserter(calls_),
                       [&](gimple* call) { return contains(call); });
}

bool Candidate::is_local(tree decl) const {
  if (DECL_P(decl)) decl = whole_of(decl);
  if (!VAR_P(decl) || is_global_var(decl)) return false;
  if (scope().locals.contains(DECL_UID(decl))) return true;
  if (is_declared_in_first_part(decl)) return false;
  if (is_users_variable(decl)) return declaring_loop(decl, index_, function_.loops) == index_;
  if (const ConcurrentNest* nest = concurrent_nest_at(source().location);
      nest != nullptr && std::ranges::count(nest->indices, name_of(decl)) > 0)
    return true;
  if (is_nameless_variable(decl)) return false;
  // The gimplifier and the inliner put their temporaries into the function's outermost scope.
  const bool is_temporary = DECL_ABSTRACT_ORIGIN(decl) != NULL_TREE || name_of(decl).empty();
  const auto is_outside = [&](gimple* statement) {
    bool mentions = false;
    if (!contains(statement) && !gimple_clobber_p(statement)) {
      for_each_variable(statement, [&](tree other) { mentions |= whole_of(other) == decl; });
    }
    return mentions;
  };
  return is_temporary && std::ranges::none_of(all_statements(), is_outside);
}

void Candidate::move_first_part(format::TextPosition header_end, tree counter) {
  moved_header_end_ = header_end;
  counter_ = whole_of(counter);
}

bool Candidate::is_declared_in_first_part(tree decl) const {
  if (!moved_header_end_ || decl == counter_ || !VAR_P(decl) || !is_users_variable(decl) ||
      declaring_loop(decl, index_, function_.loops) != index_)
    return false;
  const expanded_location at = expand_location(DECL_SOURCE_LOCATION(decl));
  return std::pair<std::uint32_t, std::uint32_t>(at.line, at.column) <
         std::pair(moved_header_end_.line, moved_header_end_.column);
}

tree Candidate::memory_at_entry() const {
  for (basic_block block = entry()->src; block->index != ENTRY_BLOCK;
       block = get_immediate_dominator(CDI_DOMINATORS, block)) {
    for (auto at = gsi_last_bb(block); !gsi_end_p(at); gsi_prev(&at)) {
      if (tree written = gimple_vdef(gsi_stmt(at))) return written;
      if (tree read = gimple_vuse(gsi_stmt(at))) return read;
    }
    if (gphi* merge = get_virtual_phi(block)) return gimple_phi_result(merge);
  }
  return ssa_default_def(cfun, gimple_vop(cfun));
}

void for_each_variable(tree expression, const std::function<void(tree)>& visit) {
  const auto step = [](tree* node, int* /*walk_subtrees*/, void* data) -> tree {
    tree decl = TREE_CODE(*node) == SSA_NAME ? SSA_NAME_VAR(*node) : *node;
    if (decl != NULL_TREE && SSA_VAR_P(decl)) {
      (**static_cast<const std::function<void(tree)>**>(data))(decl);
    }
    return NULL_TREE;
  };
  const std::function<void(tree)>* visitor = &visit;
  walk_tree(&expression, step, &visitor, nullptr);
}

void for_each_variable(gimple* statement, const std::function<void(tree)>& visit) {
  for (unsigned i = 0; i < gimple_num_ops(statement); ++i)
    for_each_variable(gimple_op(statement, i), visit);
  if (auto* phi = dyn_cast<gphi*>(statement)) {
    for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i)
      for_each_variable(gimple_phi_arg_def(phi, i), visit);
  }
}

std::string_view numbered_name(tree name) {
  if (TREE_CODE(name) != SSA_NAME) return DECL_P(name) ? name_of(name) : "";
  tree identifier = SSA_NAME_IDENTIFIER(name);
  return identifier != NULL_TREE ? IDENTIFIER_POINTER(identifier) : "";
}

std::string_view stem_of(tree name) {
  const std::string_view text = numbered_name(name);
  const std::size_t dot = text.find('.');
  return dot != std::string_view::npos ? text.substr(0, dot) : "";
}

std::string_view callee_name(gimple* statement) {
  tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  std::string_view name = callee != NULL_TREE ? name_of(callee) : "";
  if (callee != NULL_TREE && has_binding_label(callee))
    name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(callee));
  if (constexpr std::string_view prefix = "__builtin_"; name.starts_with(prefix)) {
    name.remove_prefix(prefix.size());
  }
  return name;
}

tree target_type_of_parameter(gimple* call, unsigned position) {
  tree function = gimple_call_fntype(call);
  tree entry = function != NULL_TREE
                   ? chain_index(static_cast<int>(position), TYPE_ARG_TYPES(function))
                   : NULL_TREE;
  return entry != NULL_TREE && POINTER_TYPE_P(TREE_VALUE(entry)) ? TREE_TYPE(TREE_VALUE(entry))
                                                                 : NULL_TREE;
}

std::vector<tree> inlined_functions(gimple* statement) {
  std::vector<tree> callees;
  for (tree scope = gimple_block(statement); scope != NULL_TREE && TREE_CODE(scope) == BLOCK;
       scope = BLOCK_SUPERCONTEXT(scope)) {
    tree callee = inlined_function_outer_scope_p(scope) ? block_ultimate_origin(scope) : NULL_TREE;
    if (callee != NULL_TREE) callees.push_back(callee);
  }
  return callees;
}

bool is_from_users_accessor(gimple* statement) {
  return std::ranges::any_of(inlined_functions(statement),
                             [](tree callee) { return !DECL_IN_SYSTEM_HEADER(callee); });
}

bool is_in_array_statement(const LoopTree& loops, gimple* statement) {
  const Index loop = loops.loop_of(statement);
  return loop != none && loops[loop].form == format::LoopForm::implicit;
}

tree inlined_from(gimple* statement) {
  const std::vector<tree> callees = inlined_functions(statement);
  return callees.empty() ? NULL_TREE : callees.front();
}

}  // namespace tbda::plugin::openmp
