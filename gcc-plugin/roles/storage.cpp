#include "gcc-plugin/roles/storage.h"

#include "gcc-plugin/roles/values.h"
#include "gcc-plugin/variables.h"

namespace tbda::plugin {
namespace {

using format::Home;

/// The variable that a pointer is known to point into, else the pointer that it derives from.
tree target_of(tree pointer) {
  for (;;) {
    STRIP_NOPS(pointer);
    if (TREE_CODE(pointer) == POINTER_PLUS_EXPR) {
      pointer = TREE_OPERAND(pointer, 0);
    } else if (TREE_CODE(pointer) == ADDR_EXPR) {
      tree base = get_base_address(TREE_OPERAND(pointer, 0));
      if (base == NULL_TREE || TREE_CODE(base) != MEM_REF)
        return base != NULL_TREE ? base : pointer;
      pointer = TREE_OPERAND(base, 0);
    } else {
      if (TREE_CODE(pointer) != SSA_NAME) return pointer;
      gimple* definition = SSA_NAME_DEF_STMT(pointer);
      if (!is_gimple_assign(definition) || gimple_assign_load_p(definition) ||
          !POINTER_TYPE_P(TREE_TYPE(gimple_assign_rhs1(definition))) ||
          (gimple_num_args(definition) > 1 && gimple_expr_code(definition) != POINTER_PLUS_EXPR)) {
        return pointer;
      }
      pointer = gimple_assign_rhs1(definition);
    }
  }
}

/// A C++ reference or a Fortran dummy argument: its name stands for what it refers to.
bool is_passed_by_reference(tree pointer) {
  if (TREE_CODE(pointer) != SSA_NAME || !SSA_NAME_IS_DEFAULT_DEF(pointer)) return false;
  return lang_GNU_Fortran() || TREE_CODE(TREE_TYPE(pointer)) == REFERENCE_TYPE;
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

}  // namespace

AddressedGlobals find_addressed_globals() {
  AddressedGlobals globals;
  varpool_node* variable = nullptr;
  FOR_EACH_VARIABLE(variable) {
    if (TREE_ADDRESSABLE(variable->decl)) globals.insert(DECL_UID(variable->decl));
  }
  return globals;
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
    return role;
  }
  role.is_release = reference.is_release;
  role.is_one_value = is_named_scalar(reference.operand, reference.variable);
  tree target = target_of(reference.address);
  if (!DECL_P(target) || reference.is_array) {
    role.is_address_taken = true;
    role.is_named_whole = is_passed_by_reference(target);
    return role;
  }
  // `p = a + 1; *p` lies in `a`, but is called `p`.
  role.is_named_whole = !is_users_variable(target) || root_variable(target) == reference.variable;
  if (is_global_var(target)) {
    role.home = TREE_PUBLIC(target) ? Home::program : Home::unit;
    role.is_address_taken = addressed.contains(DECL_UID(target));
  } else {
    role.home = Home::local;
    role.is_address_taken = TREE_ADDRESSABLE(target);
    role.scope = is_users_variable(target) ? declaring_loop(target, loop, loops) : none;
  }
  return role;
}

format::Reach reach_of(gimple* statement) {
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
  }
  return reach;
}

}  // namespace tbda::plugin
