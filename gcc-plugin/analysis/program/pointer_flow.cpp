// Besides pointers, only the values that may be pointers in disguise get nodes: integers and
// vectors, in which programs and GCC copy memory. A cast to an integer lets a pointer escape,
// and a cast from one may give any that has escaped.
#include "gcc-plugin/analysis/program/pointer_flow.h"

#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/analysis/program/library_pointers.h"
#include "gcc-plugin/analysis/program/symbols.h"
#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/analysis/walks.h"

namespace tbda::plugin {
namespace {

using format::outside_node;

constexpr std::int64_t any_stride = 1;

bool may_hold_pointer(tree type) {
  if (AGGREGATE_TYPE_P(type) || POINTER_TYPE_P(type) || VECTOR_TYPE_P(type)) return true;
  if (TREE_CODE(type) == COMPLEX_TYPE) type = TREE_TYPE(type);
  // C copies pointers byte by byte, and Fortran keeps those of C in integers as handles.
  return INTEGRAL_TYPE_P(type) &&
         TYPE_PRECISION(type) >= (lang_GNU_Fortran() ? POINTER_SIZE : CHAR_TYPE_SIZE);
}

/// A library returns no part of a pointer in such a value.
bool is_count_or_status(tree result) {
  return result != NULL_TREE && INTEGRAL_TYPE_P(TREE_TYPE(result)) &&
         TYPE_PRECISION(TREE_TYPE(result)) < POINTER_SIZE;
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

/// Whether a copy between the two turns pointers into numbers that have no node, as TRANSFER does.
bool may_hide_pointers(tree holder, tree other) {
  const auto element = [](tree pointer) {
    return strip_array_types(TREE_TYPE(TREE_TYPE(copied_value(pointer))));
  };
  if (!POINTER_TYPE_P(TREE_TYPE(copied_value(holder))) ||
      !POINTER_TYPE_P(TREE_TYPE(copied_value(other))))
    return false;
  Parts parts;
  add_pointer_parts(element(holder), 0, parts);
  return !parts.empty() && !INTEGRAL_TYPE_P(element(holder)) && !may_hold_pointer(element(other)) &&
         (lang_GNU_Fortran() || !VOID_TYPE_P(element(other)));
}

/// An initialised flexible array makes a variable longer than its type.
std::uint64_t size_of_variable(tree decl) {
  return VAR_P(decl) && tree_fits_uhwi_p(DECL_SIZE_UNIT(decl))
             ? tree_to_uhwi(DECL_SIZE_UNIT(decl))
             : std::max<std::int64_t>(int_size_in_bytes(TREE_TYPE(decl)), 0);
}

/// By assembly code, or by code that runs through a section, as with a table of tests.
bool is_found_without_name(tree variable) {
  return lookup_attribute("used", DECL_ATTRIBUTES(variable)) != NULL_TREE ||
         lookup_attribute("section", DECL_ATTRIBUTES(variable)) != NULL_TREE;
}

}  // namespace

bool is_malloc(gimple* statement) {
  tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  if (callee == NULL_TREE || !is_system_symbol(callee)) return false;
  const std::string name = link_name(callee);
  static const std::set<std::string> names{"malloc",        "calloc",   "realloc", "reallocarray",
                                           "aligned_alloc", "memalign", "_Znwm",   "_Znam"};
  return names.contains(name);
}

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

Index PointerFlow::shifted(Index node, std::int64_t offset, std::int64_t stride) {
  if (node == none || (offset == 0 && stride == 0)) return node;
  const Index result = new_node();
  add(Kind::copy, result, node, offset, stride);
  return result;
}

/// A step by whole elements may be taken any number of times, which keeps the offsets few. Another
/// leads to a base class, a member or a slot of a virtual table.
Index PointerFlow::stepped(tree pointer, tree step) {
  tree element = TREE_TYPE(TREE_TYPE(pointer));
  const std::int64_t size = std::max<std::int64_t>(int_size_in_bytes(element), 1);
  const std::int64_t divisor = divisor_of(step);
  const bool is_in_table = TREE_CODE(pointer) == ADDR_EXPR || is_function_pointer(element);
  if (TREE_CODE(step) == INTEGER_CST && (divisor % size != 0 || is_in_table))
    return shifted(node_of(pointer), int_cst_value(step));
  return shifted(node_of(pointer), 0, divisor != 0 ? std::gcd(divisor, size) : 0);
}

Index PointerFlow::new_object(const format::PointerObject& object) {
  const Index node = new_node();
  add(Kind::address, node, notes_.objects.size());
  notes_.objects.push_back(object);
  return node;
}

Index PointerFlow::address_of_variable(tree decl) {
  if (const auto found = nodes_.find(decl); found != nodes_.end()) return found->second;
  if (TREE_CODE(decl) == FUNCTION_DECL) return nodes_[decl] = new_object({link_name(decl)});
  const std::uint64_t size = size_of_variable(decl);
  if (!VAR_P(decl) || !is_global_var(decl)) return nodes_[decl] = new_object({.size = size});
  const std::string symbol = symbol_name(decl);
  const bool is_public = TREE_PUBLIC(decl);
  if (symbol.starts_with("_ZTI") || symbol.starts_with("_ZTS")) return nodes_[decl] = outside_node;
  if (is_public && is_system_symbol(decl)) {
    // Another unit may define it, and take it for the program's.
    add(Kind::copy, outside_node, new_object({.symbol = symbol, .may_be_longer = true}));
    return nodes_[decl] = outside_node;
  }
  const Index node = nodes_[decl] = new_object({.symbol = link_name(decl),
                                                .is_public = is_public,
                                                .size = size,
                                                .may_be_longer = DECL_EXTERNAL(decl) != 0,
                                                .has_other_name = has_other_name(decl)});
  if (!is_public) add_definition(decl);
  return node;
}

void PointerFlow::add_definition(tree decl) {
  varpool_node* variable = varpool_node::get(decl);
  if (variable != nullptr && variable->alias) {
    for (tree name : {decl, variable->ultimate_alias_target()->decl}) address_of_variable(name);
    // A `weakref` may name a variable that the unit does not declare.
    if (tree target = variable->alias_target; target != NULL_TREE && !DECL_P(target))
      new_object({.symbol = IDENTIFIER_POINTER(target), .has_other_name = true});
  } else if (DECL_INITIAL(decl) != NULL_TREE &&
             may_hold_pointer(strip_array_types(TREE_TYPE(decl)))) {
    add_initial_value({address_of_variable(decl), 0, 0, true}, DECL_INITIAL(decl));
  }
}

void PointerFlow::add_initial_value(const Span& place, tree value) {
  STRIP_NOPS(value);
  if (CONSTANT_CLASS_P(value)) return;
  if (TREE_CODE(value) != CONSTRUCTOR) {
    const bool is_plain = TREE_CODE(value) == ADDR_EXPR || TREE_CODE(value) == POINTER_PLUS_EXPR;
    const auto expose = [](tree* part, int*, void* self) -> tree {
      auto& flow = *static_cast<PointerFlow*>(self);
      if (VAR_OR_FUNCTION_DECL_P(*part))
        flow.add(Kind::copy, outside_node, flow.address_of_variable(*part));
      return NULL_TREE;
    };
    const Index node = is_plain ? node_of(value) : outside_node;
    if (node == outside_node) walk_tree(&value, expose, this, nullptr);
    return add(Kind::store, place.node, node, place.offset,
               place.is_exact ? POINTER_SIZE_UNITS : 0);
  }
  std::int64_t next = 0;
  for (auto [index, part] : CONSTRUCTOR_ELTS(value)) {
    Span inner = place;
    if (index != NULL_TREE && TREE_CODE(index) == FIELD_DECL) {
      inner.offset += place.is_exact ? int_byte_position(index) : 0;
    } else {
      inner.is_exact &= TREE_CODE(TREE_TYPE(value)) == ARRAY_TYPE && !lang_GNU_Fortran() &&
                        (index == NULL_TREE || tree_fits_shwi_p(index));
      if (inner.is_exact && index != NULL_TREE) next = tree_to_shwi(index);
      if (inner.is_exact) inner.offset += next++ * int_size_in_bytes(TREE_TYPE(TREE_TYPE(value)));
    }
    add_initial_value(inner, part);
  }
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
  // In an array of structures, each member is told from the others.
  const InnerReference inner = inner_reference(place);
  const std::int64_t stride = inner.offset != NULL_TREE ? divisor_of(inner.offset) : 0;
  const bool is_strided = inner.base == base && inner.size > 0 && stride > inner.size;
  if (is_strided) span = {none, inner.first_byte, inner.size, true};
  if (!is_strided && (inner.offset != NULL_TREE || inner.base != base))
    span.stride = inner.base == base && stride != 0
                      ? std::gcd(stride, span.offset - inner.first_byte)
                      : any_stride;
  if (TREE_CODE(base) == MEM_REF) {
    span.node = node_of(TREE_OPERAND(base, 0));
    span.offset += mem_ref_offset(base).force_shwi().coeffs[0];
  } else if (DECL_P(base)) {
    span.node = address_of_variable(base);
  } else {  // a literal, or a part of a register
    span.node = CONSTANT_CLASS_P(base) ? new_object({}) : outside_node;
    if (TREE_CODE(base) == SSA_NAME) add(Kind::copy, outside_node, node_of(base));
  }
  if (is_strided) span.node = shifted(span.node, 0, stride);
  return span;
}

Index PointerFlow::node_of(tree value) {
  if (value == NULL_TREE || !may_hold_pointer(TREE_TYPE(value))) return none;
  if (TREE_CODE(value) == ADDR_EXPR) {
    tree place = TREE_OPERAND(value, 0);
    if (DECL_P(place)) return address_of_variable(place);
    const Span span = span_of(place);
    return shifted(span.node, span.offset, span.stride);
  }
  if (TREE_CODE(value) == SSA_NAME) {
    const auto [found, is_new] = nodes_.try_emplace(value);
    if (is_new) found->second = new_node();
    return found->second;
  }
  if (TREE_CODE(value) == POINTER_PLUS_EXPR)
    return stepped(TREE_OPERAND(value, 0), TREE_OPERAND(value, 1));
  if (CONVERT_EXPR_P(value) && POINTER_TYPE_P(TREE_TYPE(TREE_OPERAND(value, 0))))
    return node_of(TREE_OPERAND(value, 0));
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
    write(to, stepped(from, gimple_assign_rhs2(assignment)));
  } else if (CONVERT_EXPR_CODE_P(code) &&
             POINTER_TYPE_P(TREE_TYPE(to)) != POINTER_TYPE_P(TREE_TYPE(from))) {
    add(Kind::copy, outside_node, node_of(from));
    write(to, outside_node);
  } else if (code != POINTER_DIFF_EXPR && TREE_CODE_CLASS(code) != tcc_comparison) {
    const bool keeps_value = CONVERT_EXPR_CODE_P(code) || code == COND_EXPR;
    for (unsigned i = 1; i < gimple_num_ops(assignment); ++i) {
      add(Kind::copy, node_of(to), node_of(gimple_op(assignment, i)), 0,
          keeps_value ? 0 : any_stride);
    }
  }
}

void PointerFlow::add_call(gcall* call) {
  tree callee = gimple_call_fndecl(call);
  tree result = gimple_call_lhs(call);
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    if (passes_pointers_as_characters(call, i))
      add(Kind::copy, outside_node, read(gimple_call_arg(call, i)));
  }
  const std::optional<Effects> effects =
      gimple_call_internal_p(call, IFN_VA_ARG) ? std::nullopt : known_effects(call);
  if (effects && !add_allocation(call, *effects)) add_library_call(call, *effects);
  if (effects && callee == NULL_TREE) return;
  format::PointerCall note{.symbol = callee != NULL_TREE ? link_name(callee) : "",
                           .is_system = callee == NULL_TREE || effects || is_system_symbol(callee),
                           .is_modelled = effects.has_value()};
  const bool has_slot =
      result != NULL_TREE && TREE_CODE(result) != SSA_NAME && AGGREGATE_TYPE_P(TREE_TYPE(result));
  note.arguments = {node_of(gimple_call_chain(call)),
                    has_slot ? node_of(build_fold_addr_expr(result)) : none};
  note.reaches = {format::whole_object, has_slot ? reach_into(TREE_TYPE(result)) : 0};
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    note.arguments.push_back(read(gimple_call_arg(call, i)));
    note.reaches.push_back(reach_of_argument(call, i));
  }
  if (callee == NULL_TREE || !note.is_system) note.reaches.clear();
  // To follow its characters would spread them over all of the object around a short string.
  if (callee != NULL_TREE && DECL_CONTEXT(callee) != NULL_TREE &&
      is_library_class(DECL_CONTEXT(callee), "basic_string"))
    note.symbol.clear();
  if (tree target = callee == NULL_TREE ? gimple_call_fn(call) : NULL_TREE)
    note.target = node_of(TREE_CODE(target) == OBJ_TYPE_REF ? OBJ_TYPE_REF_EXPR(target) : target);
  const bool is_built_in_place = has_slot && TREE_ADDRESSABLE(TREE_TYPE(result));
  if (result != NULL_TREE && may_hold_pointer(TREE_TYPE(result)) && !is_built_in_place &&
      !(callee != NULL_TREE && note.is_system && is_count_or_status(result)))
    write(result, note.result = new_node());
  notes_.calls.push_back(std::move(note));
}

/// False if it is none.
bool PointerFlow::add_allocation(gcall* call, const Effects& effects) {
  tree result = gimple_call_lhs(call);
  tree first = gimple_call_num_args(call) > 0 ? gimple_call_arg(call, 0) : NULL_TREE;
  if (gimple_call_builtin_p(call, BUILT_IN_POSIX_MEMALIGN)) {
    add(Kind::store, node_of(first), new_object({.is_allocated = true, .is_from_malloc = true}), 0,
        POINTER_SIZE_UNITS);
    return true;
  }
  if (gimple_call_builtin_p(call, BUILT_IN_ASSUME_ALIGNED)) {
    write(result, node_of(first));
    return true;
  }
  if (effects.afterwards.empty()) return false;
  write(result, new_object({.is_allocated = true, .is_from_malloc = is_malloc(call)}));
  // `realloc` leaves the contents in the old object.
  if (POINTER_TYPE_P(TREE_TYPE(first))) {
    write(result, node_of(first));
    notes_.reallocated.push_back(node_of(first));
  }
  return true;
}

/// It keeps no pointer. Any that it is given or reads may turn up in what it returns or writes.
void PointerFlow::add_library_call(gcall* call, const Effects& effects) {
  tree result = gimple_call_lhs(call);
  const auto is_data = [&](const Reference& reference) {
    tree type = TREE_TYPE(tree_strip_nop_conversions(reference.address));
    return reference.is_hidden || reference.is_release ||
           (POINTER_TYPE_P(type) && !moves_pointers(call, strip_array_types(TREE_TYPE(type))));
  };
  const auto reaches = [&](const Reference& reference) {
    const Index first = node_of(tree_strip_nop_conversions(reference.address));
    if (!reference.is_array) return Span{first, 0, std::int64_t(reference.fixed_size())};
    const Index elements = new_node();
    add(Kind::load, elements, first, 0, POINTER_SIZE_UNITS);
    return Span{shifted(elements, 0, any_stride)};
  };
  const Index moved = new_node();
  const bool only_copies = gimple_call_builtin_p(call, BUILT_IN_MEMCPY) ||
                           gimple_call_builtin_p(call, BUILT_IN_MEMMOVE) ||
                           gimple_call_builtin_p(call, BUILT_IN_MEMSET);
  if (only_copies && !gimple_call_builtin_p(call, BUILT_IN_MEMSET)) {
    tree to = gimple_call_arg(call, 0);
    tree from = gimple_call_arg(call, 1);
    if (may_hide_pointers(from, to)) add(Kind::copy, outside_node, moved);
    if (may_hide_pointers(to, from)) add(Kind::copy, moved, outside_node);
  }
  const Index given = new_node();
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    tree argument = gimple_call_arg(call, i);
    add(Kind::copy, is_function_pointer(TREE_TYPE(argument)) ? outside_node : given, read(argument),
        0, any_stride);
  }
  if (passes_bytes_through_file(call, effects)) {
    add(Kind::copy, outside_node, moved);
    add(Kind::copy, moved, outside_node);
  }
  if (may_print_address(call)) add(Kind::copy, outside_node, given);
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
  if (is_count_or_status(result)) return;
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

void PointerFlow::add_shared_variables() {
  varpool_node* variable = nullptr;
  FOR_EACH_DEFINED_VARIABLE(variable) {
    if (is_found_without_name(variable->decl))
      add(Kind::copy, outside_node, address_of_variable(variable->decl));
    if (!TREE_PUBLIC(variable->decl) || DECL_EXTERNAL(variable->decl)) continue;
    notes_.defined.push_back(link_name(variable->decl));
    add_definition(variable->decl);
  }
}

}  // namespace tbda::plugin
