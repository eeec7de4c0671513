#include "gcc-plugin/analysis/roles/storage.h"

#include "gcc-plugin/analysis/access_paths.h"
#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/analysis/variables.h"

namespace tbda::plugin {
namespace {

using format::Home;

/// A C++ reference or a Fortran dummy argument: its name stands for what it refers to.
bool is_passed_by_reference(tree pointer) {
  if (TREE_CODE(pointer) != SSA_NAME || !SSA_NAME_IS_DEFAULT_DEF(pointer)) return false;
  return lang_GNU_Fortran() || TREE_CODE(TREE_TYPE(pointer)) == REFERENCE_TYPE;
}

/// Whether it leads to the elements of a Fortran array that has a descriptor and is no pointer.
bool is_array_data(tree pointer) {
  if (!lang_GNU_Fortran() || TREE_CODE(pointer) != SSA_NAME) return false;
  gimple* load = SSA_NAME_DEF_STMT(pointer);
  tree member = gimple_assign_load_p(load) ? gimple_assign_rhs1(load) : void_node;
  if (TREE_CODE(member) != COMPONENT_REF) return false;
  tree descriptor = TREE_OPERAND(member, 0);
  tree field = TREE_OPERAND(member, 1);
  const bool is_whole = DECL_P(descriptor) || (TREE_CODE(descriptor) == MEM_REF &&
                                               is_passed_by_reference(TREE_OPERAND(descriptor, 0)));
  return is_whole && name_of(field) == "data" && TYPE_RESTRICT(TREE_TYPE(field)) &&
         DECL_CHAIN(field) != NULL_TREE && name_of(DECL_CHAIN(field)) == "offset";
}

bool is_variable_length_array(tree pointer) {
  return TREE_CODE(pointer) == SSA_NAME &&
         gimple_call_builtin_p(SSA_NAME_DEF_STMT(pointer), BUILT_IN_ALLOCA_WITH_ALIGN);
}

/// Fortran's are mostly the compiler's own, such as COMMON blocks and descriptors.
bool is_structure(tree type) {
  type = strip_array_types(type);
  return !lang_GNU_Fortran() && RECORD_OR_UNION_TYPE_P(type);
}

/// Whether the access is to all of a scalar that has a name, as a COMMON member has too.
bool is_named_scalar(tree operand, const std::string& name) {
  if (operand == NULL_TREE || !is_gimple_reg_type(TREE_TYPE(operand))) return false;
  if (TREE_CODE(operand) == COMPONENT_REF) {
    tree whole = TREE_OPERAND(operand, 0);
    return name_of(TREE_OPERAND(operand, 1)) == name && DECL_P(whole);
  }
  if (TREE_CODE(operand) != MEM_REF) return DECL_P(operand);
  tree pointer = origin_of({TREE_OPERAND(operand, 0)}).operand;
  const bool is_fixed = TREE_CODE(pointer) == ADDR_EXPR
                            ? DECL_P(TREE_OPERAND(pointer, 0))
                            : TREE_CODE(pointer) == SSA_NAME && SSA_NAME_IS_DEFAULT_DEF(pointer);
  return is_fixed && integer_zerop(TREE_OPERAND(operand, 1)) &&
         types_compatible_p(TREE_TYPE(TREE_TYPE(pointer)), TREE_TYPE(operand));
}

/// A library's stream leads to none of the program's variables.
bool is_stream(tree type) {
  tree identifier = TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(type));
  const std::string_view name = identifier != NULL_TREE ? IDENTIFIER_POINTER(identifier) : "";
  return name == "_IO_FILE" || name == "ios_base" || name.starts_with("__st_parameter") ||
         (name.starts_with("basic_") && (name.ends_with("stream") || name.ends_with("ios")));
}

bool holds_pointers(tree type) {
  while (TREE_CODE(type) == ARRAY_TYPE) type = TREE_TYPE(type);
  if (POINTER_TYPE_P(type)) return true;
  if (!RECORD_OR_UNION_TYPE_P(type)) return false;
  for (tree field = TYPE_FIELDS(type); field != NULL_TREE; field = DECL_CHAIN(field)) {
    if (TREE_CODE(field) == FIELD_DECL && holds_pointers(TREE_TYPE(field))) return true;
  }
  return false;
}

void add_argument(tree argument, format::Reach& reach) {
  tree type = TREE_TYPE(argument);
  if (!POINTER_TYPE_P(type)) {
    reach.has_pointers |= holds_pointers(type);
    return;
  }
  if (is_stream(TREE_TYPE(type)) || FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type))) return;
  tree target = target_of(argument);
  if (CONSTANT_CLASS_P(target) || TREE_CODE(target) == CONST_DECL) return;
  if (DECL_P(target)) {
    if (const std::string name = root_variable(argument); !name.empty()) {
      reach.variables.push_back(name);
      reach.has_aggregates |= AGGREGATE_TYPE_P(TREE_TYPE(target));
    }
    reach.has_pointers |= holds_pointers(TREE_TYPE(target));
  } else {
    reach.has_pointers = true;
  }
}

/// The one pointer that all values of this one derive from, as where a loop steps it.
tree start_of_walk(tree pointer) {
  std::unordered_set<tree> seen;
  std::vector<tree> starts;
  for (std::vector<tree> open{pointer}; !open.empty();) {
    tree value = target_of(open.back());
    open.pop_back();
    if (!seen.insert(value).second) continue;
    auto* phi = TREE_CODE(value) == SSA_NAME ? dyn_cast<gphi*>(SSA_NAME_DEF_STMT(value)) : nullptr;
    if (phi == nullptr) starts.push_back(value);
    for (unsigned i = 0; phi != nullptr && i < gimple_phi_num_args(phi); ++i) {
      open.push_back(gimple_phi_arg_def(phi, i));
    }
  }
  return starts.size() == 1 ? starts.front() : pointer;
}

format::Derivation derivation_of(tree pointer, const std::string& variable) {
  tree start = start_of_walk(pointer);
  const bool is_given = TREE_CODE(start) == SSA_NAME && SSA_NAME_IS_DEFAULT_DEF(start);
  Index index = 0;
  for (tree at = DECL_ARGUMENTS(current_function_decl); at != NULL_TREE; at = DECL_CHAIN(at)) {
    if (is_given ? at == SSA_NAME_VAR(start) : !variable.empty() && name_of(at) == variable) {
      return {index, is_given};
    }
    ++index;
  }
  return {};
}

/// A number made of the offsets of the members on the way to the pointer.
std::uint32_t member_behind(tree pointer) {
  constexpr std::uint32_t factor = 65599;
  std::uint32_t member = 0;
  for (std::unordered_set<tree> seen;
       TREE_CODE(pointer = start_of_walk(pointer)) == SSA_NAME && seen.insert(pointer).second;) {
    gimple* load = SSA_NAME_DEF_STMT(pointer);
    tree place = is_member(pointer)           ? DECL_DEBUG_EXPR(SSA_NAME_VAR(pointer))
                 : gimple_assign_load_p(load) ? gimple_assign_rhs1(load)
                                              : void_node;
    if (TREE_CODE(place) != COMPONENT_REF) break;
    const std::optional<ByteRange> bytes = byte_range_of(place);
    member = member * factor + (bytes ? bytes->offset : inner_reference(place).first_byte);
    pointer = build_fold_addr_expr(place);
  }
  return member;
}

Home home_of(tree variable) {
  if (!is_global_var(variable)) return Home::local;
  return TREE_PUBLIC(variable) ? Home::program : Home::unit;
}

format::Argument describe_argument(tree value, gcall* call, const LoopTree& loops) {
  tree type = TREE_TYPE(value);
  if (!holds_pointers(type)) return {};
  format::Argument argument{root_variable(value)};
  const bool is_described = lang_GNU_Fortran() && argument.variable.empty();
  if (is_described) argument.variable = described_variable(copied_value(value), call);
  argument.path = path_of_argument(value, call, argument.variable);
  tree target = target_of(value);
  if (is_described || !POINTER_TYPE_P(type) || !(VAR_P(target) || TREE_CODE(target) == PARM_DECL)) {
    argument.from = derivation_of(value, argument.variable);
    return argument;
  }
  argument.home = home_of(target);
  if (argument.home == Home::local && is_users_variable(target)) {
    argument.scope = declaring_loop(target, loops.loop_of(call), loops);
  }
  return argument;
}

/// The guard of a static local hands over nothing that a loop could depend on.
bool is_atomic(const Reference& reference, tree target) {
  auto* call = dyn_cast<gcall*>(reference.statement);
  if (call == nullptr || (VAR_P(target) && name_of(target).starts_with("_ZGV"))) return false;
  if (gimple_call_internal_p(call))
    return gimple_call_internal_p(call, IFN_ATOMIC_COMPARE_EXCHANGE);
  tree callee = gimple_call_fndecl(call);
  const std::string_view name = callee != NULL_TREE ? name_of(callee) : "";
  return name.starts_with("__atomic_") || name.starts_with("__sync_");
}

}  // namespace

AddressedGlobals find_addressed_globals() {
  AddressedGlobals globals;
  varpool_node* variable = nullptr;
  FOR_EACH_VARIABLE(variable) {
    if (TREE_ADDRESSABLE(variable->decl)) globals.insert(DECL_UID(variable->decl));
  }
  return globals;
}

bool is_member(tree name) {
  tree variable = SSA_NAME_VAR(name);
  return variable != NULL_TREE && VAR_P(variable) && DECL_HAS_DEBUG_EXPR_P(variable);
}

Index declaring_loop(tree local, Index loop, const LoopTree& loops) {
  // Fortran puts an implicitly typed variable at its first mention.
  if (lang_GNU_Fortran() || !VAR_P(local)) return none;
  const auto follows_keyword = [&](const SourceLoop& around) {
    return around.is_marked &&
           linemap_compare_locations(line_table, around.location, DECL_SOURCE_LOCATION(local)) > 0;
  };
  while (loop != none && !follows_keyword(loops[loop])) loop = loops.parent(loop);
  return loop;
}

format::ReferenceRole role_of(const Reference& reference, const LoopTree& loops,
                              const AddressedGlobals& addressed) {
  format::ReferenceRole role;
  const Index loop = loops.loop_of(reference.statement);
  if (reference.is_scalar()) {
    role.home = Home::local;
    role.is_named_whole = role.is_one_value = true;
    tree variable = SSA_NAME_VAR(reference.operand);
    role.scope = is_users_variable(variable) ? declaring_loop(variable, loop, loops) : loop;
    role.is_structure = is_member(reference.operand);
    return role;
  }
  role.is_release = reference.is_release;
  role.sets_bit_field = reference.is_write && reference.operand != NULL_TREE &&
                        contains_bitfld_component_ref_p(reference.operand);
  role.is_one_value = is_named_scalar(reference.operand, reference.variable);
  bool is_aliased = false;
  tree target = target_of(reference.address, &is_aliased);
  role.is_atomic = is_atomic(reference, target);
  if (!DECL_P(target) || reference.is_array) {
    role.from = derivation_of(target, reference.variable);
    role.is_address_taken = true;
    role.member = reference.is_array ? 0 : member_behind(target);
    role.is_named_whole = !is_aliased && (is_passed_by_reference(target) || is_array_data(target) ||
                                          is_variable_length_array(target));
    role.is_structure =
        is_passed_by_reference(target) && is_structure(TREE_TYPE(TREE_TYPE(target)));
    role.is_thread_local = reference.variable == "errno";
    return role;
  }
  // `p = a + 1; *p` lies in `a`, but is called `p`. A lambda's capture even keeps the name.
  role.is_named_whole = !is_aliased && !reference.is_by_symbol &&
                        (!is_users_variable(target) || root_variable(target) == reference.variable);
  role.is_structure = is_structure(TREE_TYPE(target));
  role.is_thread_local = VAR_P(target) && DECL_THREAD_LOCAL_P(target);
  role.home = home_of(target);
  if (role.home != Home::local) {
    role.is_address_taken = addressed.contains(DECL_UID(target));
  } else {
    role.is_address_taken = TREE_ADDRESSABLE(target);
    role.scope = is_users_variable(target) ? declaring_loop(target, loop, loops) : none;
  }
  return role;
}

format::Reach reach_of(gimple* statement, const LoopTree& loops) {
  format::Reach reach;
  auto* call = dyn_cast<gcall*>(statement);
  if (call == nullptr) return {.variables = {}, .has_pointers = true};
  tree callee = gimple_call_fndecl(call);
  reach.is_system =
      callee != NULL_TREE &&
      (DECL_IN_SYSTEM_HEADER(callee) || fndecl_built_in_p(callee) ||
       name_of(callee).starts_with("_gfortran_") || name_of(callee).starts_with("__cxa_"));
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    add_argument(gimple_call_arg(call, i), reach);
    reach.arguments.push_back(describe_argument(gimple_call_arg(call, i), call, loops));
  }
  return reach;
}

}  // namespace tbda::plugin
