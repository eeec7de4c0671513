#include "gcc-plugin/analysis/openmp/objects.h"

#include "gcc-plugin/analysis/openmp/fortran_arrays.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/frontend/fortran_unit.h"
#include "gcc-plugin/frontend/parsed_loops.h"
#include "gcc-plugin/frontend/source_text.h"

namespace tbda::plugin::openmp {
namespace {

using Kind = Object::Kind;

/// The variable whose name a temporary has, as `row` for the `row.0` that points to its elements.
tree variable_named_like(tree pointer) {
  tree found = NULL_TREE;
  const std::function<void(tree)> search = [&](tree scope) {
    for (tree decl = BLOCK_VARS(scope); decl != NULL_TREE; decl = DECL_CHAIN(decl)) {
      if (!VAR_P(decl) || !DECL_HAS_VALUE_EXPR_P(decl) || !EXPR_P(DECL_VALUE_EXPR(decl))) continue;
      tree storage = TREE_OPERAND(DECL_VALUE_EXPR(decl), 0);
      if (DECL_P(storage) && DECL_NAME(storage) == SSA_NAME_IDENTIFIER(pointer)) found = decl;
    }
    for (tree inner = BLOCK_SUBBLOCKS(scope); inner != NULL_TREE; inner = BLOCK_CHAIN(inner)) {
      search(inner);
    }
  };
  if (SSA_NAME_IDENTIFIER(pointer) != NULL_TREE) search(DECL_INITIAL(current_function_decl));
  return found;
}

Object object_behind_variable(tree pointer) {
  tree decl = SSA_NAME_VAR(pointer);
  tree type = TREE_TYPE(decl);
  if (!lang_GNU_Fortran()) {
    const bool is_reference = TREE_CODE(type) == REFERENCE_TYPE;
    return whole_of(decl) == decl
               ? Object{is_reference ? Kind::referent : Kind::pointee, decl, pointer}
               : Object{};
  }
  if (!TYPE_RESTRICT(type) && TREE_CODE(type) != REFERENCE_TYPE && !is_optional(decl)) return {};
  if (TREE_CODE(decl) == PARM_DECL) return {Kind::referent, decl, pointer};
  gimple* allocation = SSA_NAME_DEF_STMT(pointer);
  if (tree origin = copied_value(pointer); TREE_CODE(origin) == SSA_NAME) {
    allocation = SSA_NAME_DEF_STMT(origin);
  }
  const bool is_automatic = TREE_CODE(TREE_TYPE(type)) == ARRAY_TYPE && TYPE_LANG_FLAG_2(type) &&
                            gimple_call_builtin_p(allocation, BUILT_IN_MALLOC);
  return is_automatic ? Object{Kind::automatic, decl, pointer} : Object{};
}

Object object_behind_load(const Candidate& loop, tree pointer, tree member) {
  if (TREE_CODE(member) != COMPONENT_REF || !is_descriptor(TREE_TYPE(TREE_OPERAND(member, 0))) ||
      !TYPE_RESTRICT(TREE_TYPE(TREE_OPERAND(member, 1)))) {
    return {};
  }
  const Object descriptor = object_at(loop, build_fold_addr_expr(TREE_OPERAND(member, 0)));
  const bool is_whole = descriptor.is_named() && is_descriptor(descriptor.type());
  return is_whole ? Object{Kind::described, descriptor.decl, pointer} : Object{};
}

/// What a PHI node gets if the array already has its shape. Null for any other statement.
tree value_without_reallocation(const Candidate& loop, gimple* statement) {
  auto* phi = dyn_cast<gphi*>(statement);
  for (unsigned i = 0; phi != nullptr && gimple_phi_num_args(phi) == 2 && i < 2; ++i) {
    const auto ends_there = [&](const Reallocation& one) {
      return one.contains(gimple_phi_arg_edge(phi, i)->src) && !one.contains(gimple_bb(phi));
    };
    if (std::ranges::any_of(loop.reallocations(), ends_there))
      return gimple_phi_arg_def(phi, 1 - i);
  }
  return NULL_TREE;
}

bool is_arithmetic(tree type) {
  const tree_code code = TREE_CODE(type);
  return code == INTEGER_TYPE || code == BOOLEAN_TYPE || code == REAL_TYPE || code == COMPLEX_TYPE;
}

/// A copy constructor or an assignment that the class declares, which may be deleted or private.
bool is_copying_member(tree member, tree type) {
  if (TREE_CODE(member) == TEMPLATE_DECL) member = DECL_TEMPLATE_RESULT(member);
  if (TREE_CODE(member) != FUNCTION_DECL || TREE_CODE(TREE_TYPE(member)) != METHOD_TYPE ||
      DECL_ARTIFICIAL(member) || DECL_IN_SYSTEM_HEADER(member)) {
    return false;
  }
  tree parameter = TREE_CHAIN(TYPE_ARG_TYPES(TREE_TYPE(member)));
  if (parameter == NULL_TREE || !(DECL_CXX_CONSTRUCTOR_P(member) || name_of(member) == "operator="))
    return false;
  tree source = TREE_VALUE(parameter);
  if (TREE_CODE(source) == REFERENCE_TYPE) source = TREE_TYPE(source);
  return TREE_CODE(source) == TEMPLATE_TYPE_PARM || TREE_CODE(source) == TYPE_PACK_EXPANSION ||
         TYPE_MAIN_VARIANT(source) == TYPE_MAIN_VARIANT(type);
}

/// An array whose elements lie beyond the end of its structure.
bool is_flexible(tree member) {
  return TREE_CODE(TREE_TYPE(member)) == ARRAY_TYPE &&
         (DECL_SIZE(member) == NULL_TREE || integer_zerop(DECL_SIZE(member)));
}

/// The type of an array's elements, or else the type itself.
tree element_type(tree type) {
  if (is_descriptor(type)) {
    // gfortran keeps it to itself, but names the descriptor after it.
    const std::string_view name = IDENTIFIER_POINTER(TYPE_IDENTIFIER(type));
    for (const auto& [word, element] : {std::pair{"_integer(", integer_type_node},
                                        {"_real(", double_type_node},
                                        {"_logical(", boolean_type_node},
                                        {"_complex(", complex_double_type_node}}) {
      if (name.find(word) != std::string_view::npos) return element;
    }
    return type;
  }
  while (TREE_CODE(type) == ARRAY_TYPE && !(lang_GNU_Fortran() && TYPE_STRING_FLAG(type))) {
    type = TREE_TYPE(type);
  }
  return type;
}

/// Against any clause, whatever the variable's type.
std::string objection_to_clauses(const Candidate& loop, const Object& object,
                                 const format::LoopVariable& variable) {
  tree decl = object.decl;
  const std::string& name = variable.name;
  if (is_optional(decl))
    return name + " is optional, and a clause would touch it even if it is absent";
  if (variable.item.empty()) return name + " has no name that a clause could use before the loop";
  if (TREE_CODE(decl) == FIELD_DECL && TREE_CODE(DECL_CONTEXT(decl)) == UNION_TYPE) {
    return name + " is in an EQUIVALENCE";
  }
  if (is_open_end_of_common(decl))
    return name + " ends a COMMON block, and may be longer than it is declared";
  if (lang_GNU_Fortran() && object.kind == Kind::variable && VAR_P(decl) && TREE_READONLY(decl))
    return name + " is a constant";
  // An event, too, looks like an integer.
  if (is_coarray(object.type())) return name + " is a coarray";
  if (lang_GNU_Fortran() && VAR_P(decl) && DECL_LANG_FLAG_7(decl))
    return name + " is an associate name";
  if (lang_GNU_Fortran() && (lang_hooks.decls.omp_is_allocatable_or_ptr(decl) ||
                             (object.kind != Kind::described && is_descriptor(object.type())))) {
    return name + " is a pointer, or is allocated anew";
  }
  if (object.kind == Kind::referent && lang_GNU_Fortran() &&
      TREE_CODE(object.type()) == ARRAY_TYPE && !has_last_extent(object.type())) {
    return objection_to_open_end(name);
  }
  if (lang_GNU_Fortran()) return "";
  if (object.kind != Kind::automatic && !loop.scope().mentioned.contains(DECL_UID(decl))) {
    return "a callee or a reference reaches " + name + ", which a clause would not change";
  }
  if (is_behind_constant(decl))
    return "a pointer reaches " + name + ", and might miss a thread's copy";
  if (is_global_var(decl) && is_named_by_callee(loop.scope(), decl))
    return "a callee names " + name + ", which a clause would not change";
  return !variable.is_scalar && loop.scope().has_binding
             ? "a structured binding may stand for a part of " + name
             : "";
}

bool has_address_taken_outside(const Candidate& loop, tree decl) {
  const auto takes_it = [](gimple*, tree base, tree, void* wanted) {
    return get_base_address(base) == wanted;
  };
  return !VAR_P(decl) || DECL_HAS_VALUE_EXPR_P(decl) ||
         (TREE_ADDRESSABLE(decl) && std::ranges::any_of(all_statements(), [&](gimple* statement) {
            return !loop.contains(statement) &&
                   walk_stmt_load_store_addr_ops(statement, decl, nullptr, nullptr, takes_it);
          }));
}

/// A procedure reads the descriptor of an array of assumed shape once, when it is entered.
bool is_allocatable(const Candidate& loop, const Object& object) {
  return object.kind == Kind::described &&
         (TREE_CODE(object.decl) != PARM_DECL || loop.contains(SSA_NAME_DEF_STMT(object.pointer)));
}

void describe_size(const Candidate& loop, const Speller& speller, const Object& object,
                   format::LoopVariable& variable) {
  const std::int64_t bytes = int_size_in_bytes(object.type());
  if (object.kind != Kind::described && bytes >= 0) {
    variable.bytes = bytes;
  } else if (!lang_GNU_Fortran() && !COMPLETE_TYPE_P(object.type())) {
    variable.no_copy = variable.no_reduction =
        "the size of " + variable.name + " is not known here";
  } else if (is_allocatable(loop, object)) {  // its copies are on the heap
    variable.precondition = "allocated(" + variable.item + ")";
    if (!speller.has_intrinsics({"allocated"}))
      variable.no_copy = variable.no_reduction = variable.name + " may not be allocated";
  } else if (!lang_GNU_Fortran() || speller.has_intrinsics({"sizeof", "is_contiguous", "size"})) {
    // GCC sizes the copy of an array of assumed shape by its last stride, which may be negative.
    if (object.kind == Kind::described)
      variable.copy_precondition = "is_contiguous(" + variable.item + ")";
    // Old code says 1 where it means `*`.
    if (object.kind == Kind::referent && lang_GNU_Fortran()) {
      variable.precondition =
          "size(" + variable.item + ", " + std::to_string(declared_rank(object.type())) + ") > 1";
    }
    variable.size = (lang_GNU_Fortran() ? "sizeof(" : "(long)sizeof(") + variable.item + ")";
  } else {
    variable.no_copy = variable.no_reduction = "no test can tell the size of " + variable.name;
  }
}

constexpr std::size_t longest_name = 50;  // that of a stand-in is longer, and Fortran allows 63

void describe_declaration(const Candidate& loop, const Object& object,
                          format::LoopVariable& variable) {
  if (!lang_GNU_Fortran() || variable.name.size() > longest_name || is_allocatable(loop, object))
    return;
  tree type = object.type();
  if (is_coarray(type)) return;
  variable.rank = object.kind == Kind::described ? rank_of(type) : declared_rank(type);
  variable.type_keyword = type_keyword_of(variable.rank > 0 ? element_type(type) : type);
}

}  // namespace

bool is_plain_data(tree type) {
  type = strip_array_types(type);
  if (TREE_ADDRESSABLE(type) || TYPE_READONLY(type) || TYPE_VOLATILE(type) || TYPE_ATOMIC(type) ||
      TREE_CODE(type) == REFERENCE_TYPE || (lang_GNU_Fortran() && POINTER_TYPE_P(type))) {
    return false;
  }
  if (!RECORD_OR_UNION_TYPE_P(type)) return true;
  // An empty base may have no field.
  tree bases = lang_GNU_CXX() ? TYPE_BINFO(TYPE_MAIN_VARIANT(type)) : NULL_TREE;
  for (unsigned i = 0; bases != NULL_TREE && i < BINFO_N_BASE_BINFOS(bases); ++i) {
    if (!is_plain_data(BINFO_TYPE(BINFO_BASE_BINFO(bases, i)))) return false;
  }
  // A lambda cannot be assigned.
  for (tree member = TYPE_FIELDS(type); member != NULL_TREE; member = DECL_CHAIN(member)) {
    if (TREE_CODE(member) == FIELD_DECL
            ? is_flexible(member) || is_capture(member) || !is_plain_data(TREE_TYPE(member))
            : is_copying_member(member, type)) {
      return false;
    }
  }
  return true;
}

std::string type_keyword_of(tree type) {
  static const std::map<tree_code, std::string> keywords{{INTEGER_TYPE, "integer"},
                                                         {REAL_TYPE, "real"},
                                                         {COMPLEX_TYPE, "complex"},
                                                         {BOOLEAN_TYPE, "logical"}};
  const bool is_character = TREE_CODE(type) == INTEGER_TYPE && TYPE_UNSIGNED(type);
  return lang_GNU_Fortran() && keywords.contains(TREE_CODE(type)) && !is_character
             ? keywords.at(TREE_CODE(type))
             : "";
}

tree Object::type() const {
  const bool is_pointer = POINTER_TYPE_P(TREE_TYPE(decl)) && kind != Kind::variable;
  return is_pointer ? TREE_TYPE(TREE_TYPE(decl)) : TREE_TYPE(decl);
}

bool Object::is_permanent() const {
  if (TREE_CODE(decl) == FIELD_DECL) {
    tree whole = get_base_address(TREE_OPERAND(pointer, 0));
    return kind != Kind::variable || !VAR_P(whole) || is_global_var(whole);
  }
  return kind == Kind::referent || kind == Kind::pointee || TREE_CODE(decl) == RESULT_DECL ||
         is_global_var(decl) || (kind == Kind::described && TREE_CODE(decl) == PARM_DECL);
}

Object object_at(const Candidate& loop, tree address) {
  for (;;) {
    STRIP_NOPS(address);
    if (TREE_CODE(address) == POINTER_PLUS_EXPR) {
      address = TREE_OPERAND(address, 0);
    } else if (TREE_CODE(address) == ADDR_EXPR) {
      tree place = TREE_OPERAND(address, 0);
      while (handled_component_p(place) && !is_member_variable(place))
        place = TREE_OPERAND(place, 0);
      if (TREE_CODE(place) == MEM_REF) {
        address = TREE_OPERAND(place, 0);
        continue;
      }
      if (!SSA_VAR_P(place) && !is_member_variable(place)) return {};
      return {Kind::variable, DECL_P(place) ? place : TREE_OPERAND(place, 1),
              build_fold_addr_expr(place)};
    } else if (TREE_CODE(address) == SSA_NAME) {
      gimple* definition = SSA_NAME_DEF_STMT(address);
      if (!loop.contains(definition) && is_users_variable(SSA_NAME_VAR(address))) {
        return object_behind_variable(address);
      }
      if (tree array = variable_named_like(address); array != NULL_TREE && !lang_GNU_Fortran()) {
        return {Kind::automatic, array, address};
      }
      if (auto* phi = dyn_cast<gphi*>(definition);
          phi != nullptr && loop.contains(definition) &&
          gimple_bb(phi)->loop_father->header == gimple_bb(phi)) {
        address = PHI_ARG_DEF_FROM_EDGE(phi, loop_preheader_edge(gimple_bb(phi)->loop_father));
        continue;
      }
      if (tree value = value_without_reallocation(loop, definition)) {
        address = value;
        continue;
      }
      if (!is_gimple_assign(definition)) return {};
      tree from = gimple_assign_rhs1(definition);
      if (gimple_assign_load_p(definition)) return object_behind_load(loop, address, from);
      if (!POINTER_TYPE_P(TREE_TYPE(from))) return {};
      address = from;
    } else {
      return object_behind_load(loop, address, address);
    }
  }
}

Object object_of(const Candidate& loop, const Reference& reference) {
  // An address has lost the member of a COMMON block.
  return object_at(loop, reference.operand != NULL_TREE ? build_fold_addr_expr(reference.operand)
                                                        : reference.address);
}

format::LoopVariable describe_object(const Candidate& loop, const Speller& speller,
                                     const Object& object) {
  format::LoopVariable variable;
  tree type = object.type();
  tree element = element_type(type);
  variable.item = speller.name(object.decl);
  variable.name =
      is_function_result(object.decl) ? variable_name(object.decl) : name_of(object.decl);
  variable.is_scalar = is_gimple_reg_type(type);
  variable.is_structure = RECORD_OR_UNION_TYPE_P(element);
  variable.is_referent = object.kind == Kind::referent;
  variable.may_be_pointed_to =
      object.is_permanent() || has_address_taken_outside(loop, object.decl);
  variable.is_real = FLOAT_TYPE_P(element);
  variable.is_logical = lang_GNU_Fortran() && TREE_CODE(element) == BOOLEAN_TYPE;
  describe_size(loop, speller, object, variable);
  describe_declaration(loop, object, variable);

  const std::string& name = variable.name;
  const bool is_of_module =
      lang_GNU_Fortran() && VAR_P(object.decl) && decl_function_context(object.decl) == NULL_TREE;
  if (!is_plain_data(element)) variable.no_copy = "a copy of " + name + " is more than its bytes";
  if (lang_GNU_Fortran() && is_in_namelist(name)) variable.no_copy = name + " is in a NAMELIST";
  if (is_of_module && DECL_EXTERNAL(object.decl)) {
    variable.no_copy = name + " belongs to a module, which may have it in a NAMELIST";
  }
  if (!is_arithmetic(element) || TYPE_ATOMIC(element) || may_be_cray_pointer(name)) {
    variable.no_reduction = "OpenMP has no reduction for the type of " + name;
  } else if (traps_on_overflow(element)) {
    variable.no_reduction = "with -ftrapv a thread's part of " + name + " may overflow";
  } else if (variable.is_real && !variable.is_scalar && traps_on_reals()) {
    variable.no_reduction = "with -ffpe-trap a reduction may trap on the unset elements of " + name;
  }
  // GCC watches only plain assignments to a variable of the function itself.
  if (!variable.is_scalar || object.kind != Kind::variable ||
      TREE_CODE(object.decl) == FIELD_DECL ||
      !(is_arithmetic(type) || INTEGRAL_TYPE_P(type) ||
        (POINTER_TYPE_P(type) && !lang_GNU_Fortran()))) {
    variable.no_conditional = "no clause can give " + name + " the value that it was set to last";
  } else if (loop.scope().set_indirectly.contains(DECL_UID(object.decl)) ||
             assigns_call_to(loop.source().location, name)) {
    variable.no_conditional =
        "GCC's lastprivate(conditional:) would miss the call or the pointer that sets " + name;
  }
  if (const std::string objection = objection_to_clauses(loop, object, variable);
      !objection.empty()) {
    variable.no_copy = variable.no_reduction = objection;
  }
  return variable;
}

std::optional<format::LoopVariable> describe_component(const Speller& speller,
                                                       const format::Handle& handle,
                                                       tree descriptor) {
  tree element = element_type(descriptor);
  // The test of its size would fail the checks of -fcheck where it is not allocated.
  if (type_keyword_of(element).empty() || is_coarray(descriptor) ||
      handle.stand_in.size() > longest_name || !speller.has_intrinsics({"allocated", "sizeof"}) ||
      !arguments_of_option("-fcheck").empty() || traps_on_overflow(element) || traps_on_reals())
    return std::nullopt;
  return format::LoopVariable{.name = handle.path,
                              .item = handle.stand_in,
                              .is_live_out = true,
                              .precondition = "allocated(" + handle.path + ")",
                              .size = "sizeof(" + handle.path + ")",
                              .is_real = FLOAT_TYPE_P(element),
                              .is_logical = TREE_CODE(element) == BOOLEAN_TYPE,
                              .type_keyword = type_keyword_of(element),
                              .rank = static_cast<std::uint8_t>(rank_of(descriptor)),
                              .may_be_pointed_to = true};
}

}  // namespace tbda::plugin::openmp
