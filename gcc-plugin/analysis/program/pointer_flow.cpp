// Besides pointers, only the values that may be pointers in disguise get nodes: bytes, words and
// vectors, which is how programs and GCC copy memory. A cast to an integer lets a pointer escape,
// and a cast from one may give any that has escaped.
#include "gcc-plugin/analysis/program/pointer_flow.h"

#include "gcc-plugin/analysis/program/symbols.h"
#include "gcc-plugin/analysis/walks.h"

namespace tbda::plugin {
namespace {

using format::any_offset;
using format::outside_node;

bool may_hold_pointer(tree type) {
  if (AGGREGATE_TYPE_P(type) || POINTER_TYPE_P(type) || VECTOR_TYPE_P(type)) return true;
  return !lang_GNU_Fortran() && INTEGRAL_TYPE_P(type) &&
         (TYPE_PRECISION(type) == CHAR_TYPE_SIZE || TYPE_PRECISION(type) >= POINTER_SIZE);
}

/// The offsets and sizes of the parts of a type that may hold pointers. An array is one part.
using Parts = std::vector<std::pair<std::int64_t, std::int64_t>>;

void add_pointer_parts(tree type, std::int64_t offset, Parts& parts) {
  if (!may_hold_pointer(strip_array_types(type))) return;
  const auto is_placed = [](tree field) {
    return TREE_CODE(field) != FIELD_DECL || tree_fits_shwi_p(byte_position(field));
  };
  bool has_members = TREE_CODE(type) == RECORD_TYPE;
  for (tree field = has_members ? TYPE_FIELDS(type) : NULL_TREE; field != NULL_TREE;
       field = DECL_CHAIN(field)) {
    has_members &= is_placed(field);
  }
  if (!has_members) {
    parts.emplace_back(offset, std::max<std::int64_t>(int_size_in_bytes(type), 0));
    return;
  }
  for (tree field = TYPE_FIELDS(type); field != NULL_TREE; field = DECL_CHAIN(field)) {
    if (TREE_CODE(field) == FIELD_DECL && !is_empty_type(TREE_TYPE(field)))
      add_pointer_parts(TREE_TYPE(field), offset + int_byte_position(field), parts);
  }
}

/// The analysis does not follow an initial value. The variable and all that it leads to escape.
void expose_initial_value(tree decl, std::vector<std::string>& exposed) {
  varpool_node* variable = VAR_P(decl) ? varpool_node::get(decl) : nullptr;
  if (variable == nullptr || std::ranges::count(exposed, link_name(decl)) > 0) return;
  std::vector<tree> targets;
  const auto collect = [](tree* node, int*, void* found) -> tree {
    if (VAR_OR_FUNCTION_DECL_P(*node)) static_cast<std::vector<tree>*>(found)->push_back(*node);
    return NULL_TREE;
  };
  walk_tree(&DECL_INITIAL(decl), collect, &targets, nullptr);
  if (variable->alias) targets.push_back(variable->ultimate_alias_target()->decl);
  if (!targets.empty()) exposed.push_back(link_name(decl));
  for (tree target : targets) {
    if (!TREE_PUBLIC(target)) expose_initial_value(target, exposed);
    if (std::ranges::count(exposed, link_name(target)) == 0) exposed.push_back(link_name(target));
  }
}

bool is_allocation(const Effects& effects) { return !effects.afterwards.empty(); }

}  // namespace

PointerFlow::PointerFlow(const Operations& operations, format::Pointers& notes) : notes_(notes) {
  notes.nodes = outside_node + 1;
  notes.result = new_node();
  add_parameters();
  for (basic_block block : all_blocks()) {
    for (gphi* phi : phis_of(block)) {
      for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i)
        add(Kind::copy, node_of(gimple_phi_result(phi)), node_of(gimple_phi_arg_def(phi, i)));
    }
  }
  for (gimple* statement : all_statements()) {
    if (auto* assignment = dyn_cast<gassign*>(statement)) {
      if (!gimple_clobber_p(assignment)) add_assignment(assignment);
    } else if (auto* call = dyn_cast<gcall*>(statement)) {
      add_call(call);
    } else if (auto* code = dyn_cast<gasm*>(statement)) {
      add_asm(code);
    } else if (auto* exit = dyn_cast<greturn*>(statement)) {
      add(Kind::copy, notes.result, read(gimple_return_retval(exit)));
    }
  }
  for (const Reference& reference : operations.references) {
    const bool has_address = !reference.is_scalar() && !reference.is_array && !reference.is_hidden;
    notes.references.push_back(!has_address                     ? none
                               : reference.operand != NULL_TREE ? span_of(reference.operand).node
                                                                : node_of(reference.address));
  }
}

void PointerFlow::add(Kind kind, Index to, Index from, std::int64_t offset, std::int64_t size) {
  if (to != none && from != none) notes_.flows.push_back({kind, to, from, offset, size});
}

Index PointerFlow::shifted(Index node, std::int64_t offset) {
  if (node == none || offset == 0) return node;
  const Index result = new_node();
  add(Kind::copy, result, node, offset);
  return result;
}

Index PointerFlow::new_object(const format::PointerObject& object) {
  const Index node = new_node();
  add(Kind::address, node, notes_.objects.size());
  notes_.objects.push_back(object);
  return node;
}

Index PointerFlow::address_of_variable(tree decl) {
  if (const auto found = nodes_.find(decl); found != nodes_.end()) return found->second;
  if (TREE_CODE(decl) == FUNCTION_DECL) {
    notes_.exposed.push_back(link_name(decl));
    return nodes_[decl] = outside_node;
  }
  const std::uint64_t size = std::max<std::int64_t>(int_size_in_bytes(TREE_TYPE(decl)), 0);
  if (!VAR_P(decl) || !is_global_var(decl)) return nodes_[decl] = new_object({.size = size});
  const bool is_everywhere = !TREE_PUBLIC(decl) || DECL_COMDAT(decl) || DECL_COMMON(decl);
  const bool is_foreign = DECL_VIRTUAL_P(decl) || (TREE_PUBLIC(decl) && is_system_symbol(decl)) ||
                          symbol_name(decl).starts_with("_ZT");
  if (is_foreign) return nodes_[decl] = outside_node;
  if (is_everywhere) expose_initial_value(decl, notes_.exposed);
  return nodes_[decl] =
             new_object({link_name(decl), TREE_PUBLIC(decl) != 0, !is_everywhere, false, size});
}

PointerFlow::Span PointerFlow::span_of(tree place) {
  poly_int64 bit = 0;
  poly_int64 bits = 0;
  poly_int64 most_bits = 0;
  bool is_reversed = false;
  tree base = get_ref_base_and_extent(place, &bit, &bits, &most_bits, &is_reversed);
  const std::int64_t first = bit.coeffs[0];
  const std::int64_t most = most_bits.coeffs[0];
  Span span{none, first / BITS_PER_UNIT,
            most < 0 ? 0 : CEIL(first % BITS_PER_UNIT + most, BITS_PER_UNIT),
            most >= 0 && known_eq(bits, most_bits)};
  if (TREE_CODE(base) == MEM_REF) {
    span.node = node_of(TREE_OPERAND(base, 0));
    span.offset += mem_ref_offset(base).force_shwi().coeffs[0];
  } else if (DECL_P(base)) {
    span.node = address_of_variable(base);
  } else {  // a literal, or a part of a register
    span.node = CONSTANT_CLASS_P(base) ? new_object({}) : outside_node;
    if (TREE_CODE(base) == SSA_NAME) add(Kind::copy, outside_node, node_of(base));
  }
  return span;
}

Index PointerFlow::node_of(tree value) {
  if (value == NULL_TREE || !may_hold_pointer(TREE_TYPE(value))) return none;
  if (TREE_CODE(value) == ADDR_EXPR) {
    tree place = TREE_OPERAND(value, 0);
    if (DECL_P(place)) return address_of_variable(place);
    const Span span = span_of(place);
    poly_int64 offset = 0;
    const bool is_fixed = get_addr_base_and_unit_offset(place, &offset) != NULL_TREE;
    return shifted(span.node, is_fixed ? span.offset : any_offset);
  }
  if (TREE_CODE(value) == SSA_NAME) {
    const auto [found, is_new] = nodes_.try_emplace(value);
    if (is_new) found->second = new_node();
    return found->second;
  }
  if (TREE_CODE(value) == POINTER_PLUS_EXPR ||
      (CONVERT_EXPR_P(value) && POINTER_TYPE_P(TREE_TYPE(TREE_OPERAND(value, 0))))) {
    return shifted(node_of(TREE_OPERAND(value, 0)), any_offset);
  }
  return POINTER_TYPE_P(TREE_TYPE(value)) && !integer_zerop(value) ? outside_node : none;
}

/// All that a structure holds comes as one node.
Index PointerFlow::read(tree operand) {
  if (operand == NULL_TREE || !may_hold_pointer(TREE_TYPE(operand))) return none;
  if (TREE_CODE(operand) == WITH_SIZE_EXPR) operand = TREE_OPERAND(operand, 0);
  if (!DECL_P(operand) && !REFERENCE_CLASS_P(operand)) return node_of(operand);
  const Span span = span_of(operand);
  const Index value = new_node();
  add(Kind::load, value, span.node, span.offset, span.size);
  return value;
}

void PointerFlow::write(tree operand, Index value) {
  if (operand == NULL_TREE || value == none || !may_hold_pointer(TREE_TYPE(operand))) return;
  if (TREE_CODE(operand) == SSA_NAME) return add(Kind::copy, node_of(operand), value);
  if (TREE_CODE(operand) == WITH_SIZE_EXPR) operand = TREE_OPERAND(operand, 0);
  const Span span = span_of(operand);
  add(Kind::store, span.node, value, span.offset, span.size);
}

void PointerFlow::add_parameters() {
  const auto add_parameter = [&](tree decl) {
    const bool is_wanted = decl != NULL_TREE && may_hold_pointer(TREE_TYPE(decl));
    notes_.parameters.push_back(is_wanted ? new_node() : none);
    if (is_wanted)
      write(is_gimple_reg(decl) ? ssa_default_def(cfun, decl) : decl, notes_.parameters.back());
  };
  tree result = DECL_RESULT(current_function_decl);
  add_parameter(cfun->static_chain_decl);
  add_parameter(result != NULL_TREE && DECL_BY_REFERENCE(result) ? result : NULL_TREE);
  for (tree decl = DECL_ARGUMENTS(current_function_decl); decl != NULL_TREE;
       decl = DECL_CHAIN(decl)) {
    add_parameter(decl);
  }
  // A structure may be built where the caller wants it, and keep its own address.
  if (result != NULL_TREE && !DECL_BY_REFERENCE(result) && is_result_in_memory(result)) {
    notes_.parameters[format::result_slot_argument] = address_of_variable(result);
  }
}

void PointerFlow::add_aggregate_copy(tree to, tree from) {
  const Span target = span_of(to);
  const Span source = span_of(from);
  Parts parts;
  add_pointer_parts(TREE_TYPE(to), 0, parts);
  for (const auto& [offset, size] : parts) {
    const Index value = new_node();
    add(Kind::load, value, source.node, source.offset + (source.is_exact ? offset : 0),
        source.is_exact ? size : source.size);
    add(Kind::store, target.node, value, target.offset + (target.is_exact ? offset : 0),
        target.is_exact ? size : target.size);
  }
}

void PointerFlow::add_assignment(gassign* assignment) {
  tree to = gimple_assign_lhs(assignment);
  tree from = gimple_assign_rhs1(assignment);
  const tree_code code = gimple_assign_rhs_code(assignment);
  if (code == CONSTRUCTOR) {
    for (const constructor_elt& element : CONSTRUCTOR_ELTS(from)) write(to, node_of(element.value));
  } else if (gimple_assign_load_p(assignment) && gimple_store_p(assignment)) {
    add_aggregate_copy(to, from);
  } else if (gimple_assign_single_p(assignment)) {
    write(to, read(from));
  } else if (code == POINTER_PLUS_EXPR) {
    // A step from a parameter leads to a base class or a member, and others go through an array.
    tree step = gimple_assign_rhs2(assignment);
    const bool is_member = TREE_CODE(step) == INTEGER_CST &&
                           (TREE_CODE(from) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(from));
    add(Kind::copy, node_of(to), node_of(from), is_member ? int_cst_value(step) : any_offset);
  } else if (CONVERT_EXPR_CODE_P(code) &&
             POINTER_TYPE_P(TREE_TYPE(to)) != POINTER_TYPE_P(TREE_TYPE(from))) {
    add(Kind::copy, outside_node, node_of(from));
    write(to, outside_node);
  } else if (code != POINTER_DIFF_EXPR && TREE_CODE_CLASS(code) != tcc_comparison) {
    const bool keeps_value = CONVERT_EXPR_CODE_P(code) || code == COND_EXPR;
    for (unsigned i = 1; i < gimple_num_ops(assignment); ++i) {
      add(Kind::copy, node_of(to), node_of(gimple_op(assignment, i)), keeps_value ? 0 : any_offset);
    }
  }
}

void PointerFlow::add_call(gcall* call) {
  tree callee = gimple_call_fndecl(call);
  tree result = gimple_call_lhs(call);
  if (const std::optional<Effects> effects = known_effects(call);
      effects && !gimple_call_internal_p(call, IFN_VA_ARG)) {
    return add_library_call(call, *effects);
  }
  format::PointerCall note{callee != NULL_TREE ? link_name(callee) : "",
                           callee == NULL_TREE || is_system_symbol(callee)};
  const bool has_slot =
      result != NULL_TREE && TREE_CODE(result) != SSA_NAME && AGGREGATE_TYPE_P(TREE_TYPE(result));
  note.arguments = {node_of(gimple_call_chain(call)),
                    has_slot ? node_of(build_fold_addr_expr(result)) : none};
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i)
    note.arguments.push_back(read(gimple_call_arg(call, i)));
  const bool is_built_in_place = has_slot && TREE_ADDRESSABLE(TREE_TYPE(result));
  if (result != NULL_TREE && may_hold_pointer(TREE_TYPE(result)) && !is_built_in_place)
    write(result, note.result = new_node());
  notes_.calls.push_back(std::move(note));
}

/// It keeps no pointer. Any that it is given or reads may turn up in what it returns or writes.
void PointerFlow::add_library_call(gcall* call, const Effects& effects) {
  tree result = gimple_call_lhs(call);
  const auto is_data = [](const Reference& reference) {
    tree type = TREE_TYPE(tree_strip_nop_conversions(reference.address));
    return reference.is_hidden || reference.is_release ||
           (POINTER_TYPE_P(type) && SCALAR_FLOAT_TYPE_P(strip_array_types(TREE_TYPE(type))));
  };
  const auto reaches = [&](const Reference& reference) {
    const Index first = node_of(tree_strip_nop_conversions(reference.address));
    if (!reference.is_array) return Span{first, 0, std::int64_t(reference.fixed_size())};
    const Index elements = new_node();
    add(Kind::load, elements, first, 0, POINTER_SIZE_UNITS);
    return Span{shifted(elements, any_offset)};
  };
  const Index moved = new_node();
  const bool only_copies = gimple_call_builtin_p(call, BUILT_IN_MEMCPY) ||
                           gimple_call_builtin_p(call, BUILT_IN_MEMMOVE) ||
                           gimple_call_builtin_p(call, BUILT_IN_MEMSET);
  const Index given = new_node();
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i)
    add(Kind::copy, given, read(gimple_call_arg(call, i)), any_offset);
  if (is_allocation(effects)) {  // `realloc` leaves the contents in the old object
    tree size = gimple_call_builtin_p(call, BUILT_IN_CALLOC)
                    ? NULL_TREE
                    : copied_value(gimple_call_arg(call, 0));
    write(result, new_object({.is_allocated = true,
                              .size = tree_fits_uhwi_p(size) ? tree_to_uhwi(size) : 0}));
    if (POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, 0))))
      write(result, node_of(gimple_call_arg(call, 0)));
    return;
  }
  // One with a state of its own may keep a pointer after all, as `strtok` does.
  if (result != NULL_TREE && POINTER_TYPE_P(TREE_TYPE(result)) &&
      std::ranges::any_of(effects.references, &Reference::is_hidden))
    add(Kind::copy, outside_node, given);
  for (const Reference& reference : effects.references) {
    if (is_data(reference)) continue;
    const Span span = reaches(reference);
    tree type = TREE_TYPE(tree_strip_nop_conversions(reference.address));
    const bool is_number =
        POINTER_TYPE_P(type) && INTEGRAL_TYPE_P(strip_array_types(TREE_TYPE(type)));
    if (!reference.is_write) {
      add(Kind::load, moved, span.node, 0, span.size);
      continue;
    }
    add(Kind::store, span.node, moved, 0, span.size);
    if (only_copies || is_number || reference.is_array) continue;
    add(Kind::store, span.node, given, 0, span.size);
    add(Kind::store, span.node, outside_node, 0, span.size);
  }
  write(result, given);
  if (result != NULL_TREE && !only_copies &&
      !(INTEGRAL_TYPE_P(TREE_TYPE(result)) && effects.references.empty())) {
    write(result, moved);
    if (POINTER_TYPE_P(TREE_TYPE(result))) write(result, outside_node);
  }
}

void PointerFlow::add_asm(gasm* code) {
  for (unsigned i = 0; i < gimple_asm_ninputs(code); ++i)
    add(Kind::copy, outside_node, read(TREE_VALUE(gimple_asm_input_op(code, i))));
  for (unsigned i = 0; i < gimple_asm_noutputs(code); ++i)
    write(TREE_VALUE(gimple_asm_output_op(code, i)), outside_node);
}

void note_public_variables(format::Pointers& notes) {
  varpool_node* variable = nullptr;
  FOR_EACH_DEFINED_VARIABLE(variable) {
    if (!TREE_PUBLIC(variable->decl) || DECL_EXTERNAL(variable->decl)) continue;
    notes.defined.push_back(link_name(variable->decl));
    expose_initial_value(variable->decl, notes.exposed);
  }
}

}  // namespace tbda::plugin
