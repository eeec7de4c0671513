#include "gcc-plugin/analysis/openmp/escapes.h"

#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/analysis/openmp/spelling.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/analysis/walks.h"

namespace tbda::plugin::openmp {
namespace {

bool is_pointer_value(tree value) {
  return value != NULL_TREE && POINTER_TYPE_P(TREE_TYPE(value)) && !integer_zerop(value) &&
         (is_gimple_val(value) || TREE_CODE(value) == ADDR_EXPR);
}

std::vector<tree> pointer_arguments(gimple* call) {
  std::vector<tree> pointers;
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    if (is_pointer_value(gimple_call_arg(call, i))) pointers.push_back(gimple_call_arg(call, i));
  }
  return pointers;
}

/// A POINTER dummy can be copied whole, which shows no address in the callee's model.
bool may_keep_descriptor(gimple* call, unsigned argument) {
  if (callee_name(call) == "_gfortran_associated") return true;
  tree dummy = target_type_of_parameter(call, argument);
  return dummy != NULL_TREE && is_descriptor(dummy) && !has_own_elements(dummy);
}

}  // namespace

Escapes::Escapes(const Operations& operations, std::function<bool(gimple*)> is_inside)
    : operations_(operations), is_inside_(std::move(is_inside)) {
  for (gimple* statement : lang_GNU_Fortran() ? all_statements() : std::vector<gimple*>()) {
    for (tree place : places_kept_whole(statement)) kept_descriptors_.insert(place);
  }
}

/// What a pointer is copied or moved from.
tree Escapes::origin_of(tree pointer) const {
  for (;;) {
    if (TREE_CODE(pointer) == ADDR_EXPR) pointer = get_base_address(TREE_OPERAND(pointer, 0));
    if (TREE_CODE(pointer) == MEM_REF) pointer = TREE_OPERAND(pointer, 0);
    gimple* definition = definition_inside(pointer);
    if (definition == nullptr || !is_gimple_assign(definition) || gimple_assign_load_p(definition))
      return pointer;
    pointer = gimple_assign_rhs1(definition);
  }
}

gimple* Escapes::definition_inside(tree pointer) const {
  const bool has_one = TREE_CODE(pointer) == SSA_NAME && POINTER_TYPE_P(TREE_TYPE(pointer)) &&
                       !SSA_NAME_IS_DEFAULT_DEF(pointer) && is_inside_(SSA_NAME_DEF_STMT(pointer));
  return has_one ? SSA_NAME_DEF_STMT(pointer) : nullptr;
}

/// To the model it is then an array of its own.
bool Escapes::may_lead_into_several(tree pointer) const {
  std::vector<tree> origins;
  for (tree choice : choices_for(pointer)) {
    tree origin = origin_of(choice);
    gimple* definition = TREE_CODE(origin) == SSA_NAME ? SSA_NAME_DEF_STMT(origin) : nullptr;
    // gfortran's own choices are between an array and a new one that stands for it.
    if (definition != nullptr && is_gimple_call(definition) && lang_GNU_Fortran()) continue;
    const bool is_loaded = definition != nullptr && gimple_assign_load_p(definition);
    origins.push_back(is_loaded ? gimple_assign_rhs1(definition) : origin);
  }
  return !std::ranges::all_of(origins, [&](tree one) { return is_same_memory(one, origins[0]); });
}

std::vector<tree> Escapes::choices_for(tree pointer) const {
  std::vector<tree> choices;
  std::unordered_set<gphi*> visited;
  for (std::vector<tree> pending{pointer}; !pending.empty();) {
    tree value = pending.back();
    pending.pop_back();
    gphi* merge = safe_dyn_cast<gphi*>(definition_inside(origin_of(value)));
    if (merge == nullptr && is_pointer_value(value)) choices.push_back(value);
    for (unsigned i = 0;
         merge != nullptr && !visited.contains(merge) && i < gimple_phi_num_args(merge); ++i)
      pending.push_back(gimple_phi_arg_def(merge, i));
    visited.insert(merge);
  }
  return choices;
}

std::vector<tree> Escapes::kept_by_call(gcall* call) const {
  std::vector<tree> pointers = pointer_arguments(call);
  if (std::ranges::count(operations_.calls, call) > 0) {
    // The callee's own model tells, if the argument has a name there and leads into one array.
    if (gimple_call_fntype(call) != NULL_TREE && stdarg_p(gimple_call_fntype(call)) &&
        !lang_GNU_Fortran())
      return pointers;
    std::erase_if(pointers, [&](tree pointer) { return choices_for(pointer).size() < 2; });
    return pointers;
  }
  // A library may give back a pointer into its argument, as `strchr` and `strtol` do.
  const auto leads_to_pointer = [](tree pointer) {
    return POINTER_TYPE_P(TREE_TYPE(TREE_TYPE(pointer)));
  };
  tree result = gimple_call_lhs(call);
  const bool gives_pointer = (result != NULL_TREE && POINTER_TYPE_P(TREE_TYPE(result))) ||
                             std::ranges::any_of(pointers, leads_to_pointer);
  return gives_pointer && !lang_GNU_Fortran() ? pointers : std::vector<tree>();
}

/// As the descriptor of a Fortran argument is.
bool Escapes::is_only_for_call(tree place) const {
  tree whole = get_base_address(place);
  return VAR_P(whole) && is_descriptor(TREE_TYPE(whole)) && !is_users_variable(whole) &&
         !kept_descriptors_.contains(whole);
}

std::vector<tree> Escapes::kept_by(gimple* statement) const {
  std::vector<tree> pointers;
  if (auto* call = dyn_cast<gcall*>(statement)) {
    pointers = kept_by_call(call);
  } else if (auto* exit = dyn_cast<greturn*>(statement)) {
    pointers = {gimple_return_retval(exit)};
  } else if (is_gimple_assign(statement) && gimple_assign_rhs2(statement) == NULL_TREE) {
    tree result = gimple_assign_lhs(statement);
    if (TREE_CODE(result) == SSA_NAME ? !POINTER_TYPE_P(TREE_TYPE(result))
                                      : !is_only_for_call(result))
      pointers = {gimple_assign_rhs1(statement)};
  }
  if (gimple_vuse(statement) != NULL_TREE) {
    std::ranges::copy_if(operand_names(statement, SSA_OP_USE), std::back_inserter(pointers),
                         [&](tree name) { return may_lead_into_several(name); });
  }
  std::vector<tree> kept;
  for (tree pointer : pointers) {
    if (is_pointer_value(pointer))
      std::ranges::copy(choices_for(pointer), std::back_inserter(kept));
  }
  return kept;
}

std::vector<tree> places_kept_whole(gimple* statement) {
  if (gimple_assign_single_p(statement)) return {gimple_assign_rhs1(statement)};
  std::vector<tree> places;
  for (unsigned i = 0; is_gimple_call(statement) && i < gimple_call_num_args(statement); ++i) {
    tree pointer = gimple_call_arg(statement, i);
    if (TREE_CODE(pointer) == SSA_NAME && gimple_assign_single_p(SSA_NAME_DEF_STMT(pointer)))
      pointer = gimple_assign_rhs1(SSA_NAME_DEF_STMT(pointer));
    if (TREE_CODE(pointer) == ADDR_EXPR && may_keep_descriptor(statement, i))
      places.push_back(TREE_OPERAND(pointer, 0));
  }
  return places;
}

std::pair<tree, tree> compared_pointers(gimple* statement) {
  if (!is_gimple_assign(statement) && !is_a<gcond*>(statement)) return {};
  const bool is_test = is_a<gcond*>(statement);
  tree first = is_test ? gimple_cond_lhs(statement) : gimple_assign_rhs1(statement);
  tree second = is_test ? gimple_cond_rhs(statement) : gimple_assign_rhs2(statement);
  return is_pointer_value(second) ? std::pair(first, second) : std::pair<tree, tree>();
}

}  // namespace tbda::plugin::openmp
