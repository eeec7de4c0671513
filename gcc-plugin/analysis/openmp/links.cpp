// A callee's model speaks of its arguments, and of what memory holds when it starts. So a call
// notes the value of each argument, and of the cells behind it that the caller has filled:
//
//   call clear(a(1, j), n + 1)      arguments  a + 8 * stride * (j - 1),  &temporary
//                                   cells      temporary = n + 1
#include "gcc-plugin/analysis/openmp/links.h"

#include "gcc-plugin/analysis/library/library.h"
#include "gcc-plugin/analysis/model/blocks.h"
#include "gcc-plugin/analysis/openmp/fortran_arrays.h"
#include "gcc-plugin/analysis/openmp/lists.h"
#include "gcc-plugin/analysis/openmp/option.h"
#include "gcc-plugin/analysis/openmp/spelling.h"
#include "gcc-plugin/analysis/program/symbols.h"
#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/analysis/variables.h"

namespace tbda::plugin::openmp {
namespace {

using OriginKind = format::Origin::Kind;

// A descriptor of the highest rank has fewer.
constexpr std::size_t max_cells = 64;

/// `std::max` chooses between two addresses, and loads again what it has compared.
bool reads_again(const Reference& reference, const Extent& extent) {
  tree place = reference.operand;
  if (reference.is_write || place == NULL_TREE || TREE_CODE(place) != MEM_REF) return false;
  tree pointer = copied_value(TREE_OPERAND(place, 0));
  auto* phi =
      TREE_CODE(pointer) == SSA_NAME ? dyn_cast<gphi*>(SSA_NAME_DEF_STMT(pointer)) : nullptr;
  if (phi == nullptr || !extent.contains(gimple_bb(phi)) ||
      gimple_bb(phi)->loop_father->header == gimple_bb(phi))
    return false;
  const std::vector<gimple*> compared =
      statements_of(get_immediate_dominator(CDI_DOMINATORS, gimple_bb(phi)));
  for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i) {
    tree choice =
        build2(MEM_REF, TREE_TYPE(place), gimple_phi_arg_def(phi, i), TREE_OPERAND(place, 1));
    const auto loads_it = [&](gimple* load) {
      return gimple_assign_load_p(load) && is_same_memory(gimple_assign_rhs1(load), choice);
    };
    if (std::ranges::none_of(compared, loads_it)) return false;
  }
  return true;
}

/// The integers and pointers in a variable, but for those of a long array.
void add_scalar_parts(tree place, std::vector<tree>& parts) {
  tree type = TREE_TYPE(place);
  if (is_countable_type(type)) parts.push_back(place);
  if (TREE_CODE(type) == RECORD_TYPE) {
    for (tree field = TYPE_FIELDS(type); field != NULL_TREE && parts.size() < max_cells;
         field = DECL_CHAIN(field)) {
      if (TREE_CODE(field) == FIELD_DECL && !DECL_BIT_FIELD_TYPE(field) &&
          !TREE_THIS_VOLATILE(field) && tree_fits_shwi_p(byte_position(field)))
        add_scalar_parts(build3(COMPONENT_REF, TREE_TYPE(field), place, field, NULL_TREE), parts);
    }
  } else if (TREE_CODE(type) == ARRAY_TYPE && is_in_descriptor(place)) {
    const std::int64_t rank = int_size_in_bytes(type) / int_size_in_bytes(TREE_TYPE(type));
    for (std::int64_t k = 0; k < rank; ++k) {
      add_scalar_parts(build4(ARRAY_REF, TREE_TYPE(type), place,
                              build_int_cst(TYPE_DOMAIN(type), k), NULL_TREE, NULL_TREE),
                       parts);
    }
  }
}

/// The integer that a read-only variable or a literal argument of Fortran holds, or null.
tree constant_in(tree decl) {
  const bool is_fixed = TREE_CODE(decl) == CONST_DECL ||
                        (is_constant_object(decl) && VAR_P(decl) && !TREE_PUBLIC(decl));
  tree value = is_fixed ? DECL_INITIAL(decl) : NULL_TREE;
  return value != NULL_TREE && TREE_CODE(value) == INTEGER_CST ? value : NULL_TREE;
}

/// As links.h numbers them. -1 for anything but a parameter.
std::int64_t argument_number(tree decl) {
  if (decl == NULL_TREE) return -1;
  if (decl == cfun->static_chain_decl) return format::static_chain_argument;
  if (TREE_CODE(decl) == RESULT_DECL && DECL_BY_REFERENCE(decl))
    return format::result_slot_argument;
  std::int64_t number = format::first_argument;
  for (tree parameter = DECL_ARGUMENTS(current_function_decl); parameter != NULL_TREE;
       parameter = DECL_CHAIN(parameter), ++number) {
    if (parameter == decl) return number;
  }
  return -1;
}

/// A definition in the old style of C gets an `int`, and cuts it to the type of its parameter.
bool is_cut_on_entry(tree parameter) {
  if (!lang_GNU_C() || !INTEGRAL_TYPE_P(TREE_TYPE(parameter))) return false;
  tree declared = chain_index(static_cast<int>(argument_number(parameter) - format::first_argument),
                              TYPE_ARG_TYPES(TREE_TYPE(current_function_decl)));
  return TYPE_PRECISION(TREE_TYPE(parameter)) <
         TYPE_PRECISION(declared != NULL_TREE ? TREE_VALUE(declared) : integer_type_node);
}

bool is_allocation(gimple* statement, const Operations& operations) {
  return std::ranges::count(operations.births, statement, &std::pair<gimple*, HookCall>::first) > 0;
}

/// Whether the pointer was once that to a container's elements, or has just been allocated.
bool starts_allocation(tree pointer, const Operations& operations) {
  for (;;) {
    pointer = copied_value(pointer);
    if (TREE_CODE(pointer) != SSA_NAME) return false;
    gimple* definition = SSA_NAME_DEF_STMT(pointer);
    if (gimple_assign_load_p(definition))
      return leads_into_container(gimple_assign_rhs1(definition));
    if (!is_gimple_assign(definition)) return is_allocation(definition, operations);
    if (gimple_assign_rhs_code(definition) != POINTER_PLUS_EXPR ||
        divisor_of(gimple_assign_rhs2(definition)) != 0)
      return false;
    pointer = gimple_assign_rhs1(definition);
  }
}

/// With -fno-automatic its descriptor looks like that of a saved allocatable array. The flag is
/// gfortran's GFC_DECL_ASSOCIATE_VAR_P.
bool is_static_associate_name(tree base) {
  return base != NULL_TREE && VAR_P(base) && is_global_var(base) && DECL_LANG_FLAG_7(base);
}

/// The descriptor of an array, or that within the record of a CLASS. Null for any other type.
tree descriptor_in(tree type) {
  tree first = TREE_CODE(type) == RECORD_TYPE ? TYPE_FIELDS(type) : NULL_TREE;
  if (first != NULL_TREE && name_of(first) == "_data") type = TREE_TYPE(first);
  return is_descriptor(type) ? type : NULL_TREE;
}

/// To a callee an array of assumed shape looks like an allocatable one, whatever it is given.
bool may_pass_foreign_elements(gcall* call, unsigned position) {
  tree dummy = target_type_of_parameter(call, position);
  if (dummy == NULL_TREE || descriptor_in(dummy) == NULL_TREE) return false;
  tree pointer = copied_value(gimple_call_arg(call, position));
  if (!POINTER_TYPE_P(TREE_TYPE(pointer))) return false;
  tree place = TREE_CODE(pointer) == ADDR_EXPR ? TREE_OPERAND(pointer, 0) : NULL_TREE;
  tree given = descriptor_in(TREE_TYPE(place != NULL_TREE ? place : TREE_TYPE(pointer)));
  if (given == NULL_TREE) return true;
  // Unlike a dummy argument, an allocatable component owns its elements in a TARGET too.
  const bool is_component = place != NULL_TREE && TREE_CODE(place) == COMPONENT_REF &&
                            name_of(TREE_OPERAND(place, 1)) != "_data";
  return is_component ? !has_own_elements(given) : !TYPE_RESTRICT(TREE_TYPE(TYPE_FIELDS(given)));
}

void describe_container(tree place, format::Origin& origin) {
  origin.is_container = leads_into_container(place);
  if (origin.is_container)
    origin.size = std::max<std::int64_t>(int_size_in_bytes(TREE_TYPE(TREE_TYPE(place))), 0);
}

}  // namespace

bool leads_into_container(tree place) {
  if (TREE_CODE(place) != COMPONENT_REF) return false;
  tree field = TREE_OPERAND(place, 1);
  if (is_descriptor(DECL_CONTEXT(field)))
    return TYPE_RESTRICT(TREE_TYPE(field)) && !is_static_associate_name(get_base_address(place));
  return name_of(field) == "_M_start" && is_library_class(DECL_CONTEXT(field), "_Vector_impl_data");
}

void Linker::add_to_each_iteration(gimple* call) {
  add_call(call, 0, 0);
  calls_.erase(call);  // to the loop, its result is a parameter
}

std::vector<format::Block> Linker::describe_blocks() {
  const Operations& operations = function_.operations;
  for (const Reference& reference : operations.references) {
    if (!reference.is_scalar()) references_.emplace(reference.statement, &reference);
  }
  const auto is_wanted = [&](Index index) {
    const Reference& reference = operations.references[index];
    return !reference.is_scalar() && !reference.is_hidden && !reference.is_array &&
           !reads_again(reference, modeller_.extent);
  };
  const Extent& extent = modeller_.extent;
  const int own_depth = extent.depth(extent.members()[0].block);
  // A list's addresses may rest on loads, which the blocks mark as trusted.
  const std::vector<std::pair<basic_block, format::Fill>> lists = find_lists(modeller_);
  std::vector<format::Block> blocks = plugin::describe_blocks(
      extent, operations, modeller_.algebra, modeller_.values, modeller_.accesses,
      {is_wanted, std::bind_front(&Linker::visit, this), own_depth});
  for (auto [block, fill] : lists) {
    fill.block = blocks_.at(block);
    links_.fills.push_back(fill);
  }
  links_.may_add_stores = flag_store_data_races != 0;
  return blocks;
}

void Linker::visit(gimple* statement, Index block, Index position) {
  blocks_[gimple_bb(statement)] = block;
  for (auto [at, end] = references_.equal_range(statement); at != end; ++at) {
    const Reference& reference = *at->second;
    const Index index = &reference - function_.operations.references.data();
    add_barrier({block, obstacle_of(reference), none, index});
    if (reference.is_hidden)
      add_barrier({block, "uses the hidden state of " + reference.variable, none, index});
    add_bounds(reference.operand, statement, block, 0);
    links_.uses_allocator |= reference.is_release;
  }
  links_.uses_allocator |=
      is_gimple_call(statement) && is_allocation(statement, function_.operations);
  if (std::ranges::count(function_.operations.calls, statement) > 0) {
    add_call(statement, block, position);
  } else if (gimple_alloca_call_p(statement)) {
    add_barrier({block, "declares an array that may not fit on the stack of a thread"});
  } else if (is_gimple_call(statement) && gimple_call_num_args(statement) > 0 &&
             POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(statement, 0))) &&
             is_allocation(statement, function_.operations)) {
    add_barrier({block, "reallocates memory"});
  }
  if (auto* test = dyn_cast<gcond*>(statement); test != nullptr && ends_at_one_iteration(test))
    add_barrier({block, "ends the program at one iteration, which threads would run past"});
  if (may_remap_pointer(statement)) add_barrier({block, "gives a POINTER a shape of its own"});
  if (tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE)
    links_.has_vector_mathematics |=
        lookup_attribute("omp declare simd", DECL_ATTRIBUTES(callee)) != NULL_TREE;
  if (is_a<greturn*>(statement)) returning_blocks_.push_back(block);
  add_escapes(statement);
}

/// As `if (i == capacity) exit(1)` does, which keeps the serial loop from all later iterations.
bool Linker::ends_at_one_iteration(gcond* test) const {
  const Extent& extent = modeller_.extent;
  const std::vector<edge> ways = extent.successors(gimple_bb(test));
  const tree_code code = gimple_cond_code(test);
  if (ways.size() != 1 || extent.members()[0].loop == none ||
      !INTEGRAL_TYPE_P(TREE_TYPE(gimple_cond_lhs(test))) ||
      code != ((ways[0]->flags & EDGE_TRUE_VALUE) != 0 ? NE_EXPR : EQ_EXPR))
    return false;
  Algebra& algebra = modeller_.algebra;
  const Value difference = algebra.subtract(modeller_.values.of(gimple_cond_lhs(test), test),
                                            modeller_.values.of(gimple_cond_rhs(test), test));
  return !algebra.has_data(difference) &&
         algebra.sum_of(difference).factors.contains(algebra.make(Opcode::iteration, 0));
}

void Linker::avoid(const Reallocation& reallocation, const std::string& is_allocated) {
  allocatables_.insert(reallocation.array);
  const std::vector<Reference>& references = function_.operations.references;
  const auto sets_bounds = [&](const Reference& reference) {
    return reference.is_write && !reference.is_scalar() &&
           reallocation.contains(gimple_bb(reference.statement));
  };
  const auto store = std::ranges::find_if(references, sets_bounds);
  for (edge way : reallocation.entry->preds) {
    format::Barrier barrier{blocks_.contains(way->src) ? blocks_.at(way->src) : 0,
                            "allocates " + std::string(name_of(reallocation.array)) + " anew", none,
                            store != references.end() ? Index(store - references.begin()) : none};
    if (way == reallocation.if_unallocated) {
      barrier.unless = is_allocated;
    } else if (blocks_.contains(way->src)) {
      barrier.condition = modeller_.values.test_for(way);
    }
    links_.barriers.push_back(std::move(barrier));
  }
}

void Linker::add_barrier(const format::Barrier& barrier) {
  if (!barrier.reason.empty() &&
      (links_.barriers.empty() || links_.barriers.back().block != barrier.block))
    links_.barriers.push_back(barrier);
}

void Linker::add_bounds(tree operand, gimple* statement, Index block, int slack) {
  Algebra& algebra = modeller_.algebra;
  for (; operand != NULL_TREE && handled_component_p(operand); operand = TREE_OPERAND(operand, 0)) {
    for (const BoundedSubscript& subscript : bounded_subscripts(operand)) {
      const Value value = modeller_.values.of(subscript.value, statement);
      if (algebra.has_data(value) || algebra.constant_of(value)) continue;
      bounds_.emplace(block, algebra.subtract(value, algebra.constant(subscript.low)));
      bounds_.emplace(block, algebra.subtract(algebra.constant(subscript.high + slack), value));
    }
  }
}

void Linker::add_call(gimple* statement, Index block, Index position) {
  auto* call = dyn_cast<gcall*>(statement);
  tree callee = call != nullptr ? gimple_call_fndecl(call) : NULL_TREE;
  const std::vector<gimple*>& all = function_.operations.calls;
  const Index index = std::ranges::find(all, statement) - all.begin();
  if (callee == NULL_TREE) return add_barrier({block, obstacle_of(statement), index});
  format::ModelledCall note{index, link_name(callee), block, position};
  tree callback = effects_of(call).callback;
  if (callback != NULL_TREE) callback = copied_value(callback);
  if (callback != NULL_TREE && TREE_CODE(callback) == ADDR_EXPR && (name_of(callee) == "qsort")) {
    note.symbol = link_name(TREE_OPERAND(callback, 0));
    note.is_repeated = true;
    links_.uses_allocator = true;  // glibc's may merge through a buffer
  } else {
    tree result = gimple_call_lhs(call);
    const bool has_slot = result != NULL_TREE && TREE_ADDRESSABLE(TREE_TYPE(result));
    note.arguments.push_back(actual(gimple_call_chain(call), call, note));
    note.arguments.push_back(
        actual(has_slot ? build_fold_addr_expr(result) : NULL_TREE, call, note));
    for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
      note.arguments.push_back(actual(gimple_call_arg(call, i), call, note));
      note.arguments.back().has_foreign_elements = may_pass_foreign_elements(call, i);
    }
  }
  calls_[call] = links_.calls.size();
  links_.calls.push_back(std::move(note));
}

format::Actual Linker::actual(tree argument, gcall* call, format::ModelledCall& note) {
  if (argument == NULL_TREE) return {};
  const bool is_copy = TREE_CODE(TREE_TYPE(argument)) == RECORD_TYPE &&
                       (DECL_P(argument) || REFERENCE_CLASS_P(argument));
  if (is_copy) argument = build_fold_addr_expr(argument);
  if (!is_countable_type(TREE_TYPE(argument))) return {};
  const Value value = modeller_.values.of(argument, call);
  if (!POINTER_TYPE_P(TREE_TYPE(argument)) || integer_zerop(argument)) return {value};
  targets_.push_back({argument, modeller_.accesses.add_target(value, call), false});

  tree pointer = argument;
  if (TREE_CODE(pointer) == SSA_NAME && gimple_assign_single_p(SSA_NAME_DEF_STMT(pointer)) &&
      TREE_CODE(gimple_assign_rhs1(SSA_NAME_DEF_STMT(pointer))) == ADDR_EXPR) {
    // Old code passes the element after a column's last, with a length of 0.
    add_bounds(TREE_OPERAND(gimple_assign_rhs1(SSA_NAME_DEF_STMT(pointer)), 0), call, note.block,
               1);
  }
  pointer = copied_value(pointer);
  if (TREE_CODE(pointer) == ADDR_EXPR) {
    add_cells(argument, TREE_OPERAND(pointer, 0), call, note);
  } else if (is_countable_type(TREE_TYPE(TREE_TYPE(pointer))) && TREE_CODE(pointer) == SSA_NAME) {
    add_cells(argument, build_simple_mem_ref(pointer), call, note);
  }
  return {value, is_copy};
}

void Linker::add_cells(tree pointer, tree place, gcall* call, format::ModelledCall& note) {
  if (TREE_THIS_VOLATILE(place)) return;
  Values& values = modeller_.values;
  std::vector<tree> parts;
  add_scalar_parts(place, parts);
  for (tree part : parts) {
    tree type = TREE_TYPE(part);
    tree constant = constant_in(part);
    const std::optional<Value> value =
        constant != NULL_TREE ? values.of(constant, call) : values.content(part, call);
    if (!value) continue;
    const bool is_trusted = constant == NULL_TREE && modeller_.algebra[*value].op != Opcode::data;
    note.cells.push_back({values.address_of(part, call, false), *value,
                          static_cast<std::uint8_t>(TYPE_PRECISION(type)), TYPE_UNSIGNED(type) != 0,
                          is_trusted ? modeller_.accesses.root_of(part) : none});
    if (modeller_.algebra.base_of(*value) != none)
      targets_.push_back({pointer, modeller_.accesses.add_target(*value, call), true});
  }
}

/// A loop has a finer analysis of its own, by variable.
void Linker::add_escapes(gimple* statement) {
  if (modeller_.extent.members()[0].loop != none) return;
  std::vector<tree> pointers = escapes_.kept_by(statement);
  const auto value_of = [&](tree pointer) { return modeller_.values.of(pointer, statement); };
  const auto [one, other] = compared_pointers(statement);
  if (other != NULL_TREE &&
      modeller_.algebra.base_of(value_of(one)) != modeller_.algebra.base_of(value_of(other))) {
    for (tree side : {one, other})
      std::ranges::copy(escapes_.choices_for(side), std::back_inserter(pointers));
  }
  std::ranges::transform(pointers, std::back_inserter(links_.escapes), value_of);
}

void Linker::describe_name(tree name, format::Origin& origin) const {
  gimple* definition = SSA_NAME_DEF_STMT(name);
  tree type = TREE_TYPE(name);
  origin.is_start = origin.is_pointer && starts_allocation(name, function_.operations);
  if (SSA_NAME_IS_DEFAULT_DEF(name) && argument_number(SSA_NAME_VAR(name)) >= 0 &&
      !is_cut_on_entry(SSA_NAME_VAR(name))) {
    origin.kind = OriginKind::argument;
    origin.number = argument_number(SSA_NAME_VAR(name));
    origin.is_restrict = POINTER_TYPE_P(type) && TYPE_RESTRICT(type);
    if (lang_GNU_Fortran() && POINTER_TYPE_P(type) && TREE_CODE(TREE_TYPE(type)) != ARRAY_TYPE)
      origin.size = std::max<std::int64_t>(int_size_in_bytes(TREE_TYPE(type)), 0);
  } else if (calls_.contains(definition)) {
    origin.kind = OriginKind::result;
    origin.number = calls_.at(definition);
  } else if (modeller_.extent.contains(gimple_bb(definition)) && origin.is_pointer &&
             is_allocation(definition, function_.operations)) {
    origin.kind = OriginKind::allocation;
  } else if (lang_GNU_Fortran() && origin.is_pointer && TYPE_RESTRICT(type) &&
             is_users_variable(SSA_NAME_VAR(name))) {
    tree storage = copied_value(name);  // of an automatic array
    origin.is_restrict = TREE_CODE(storage) == SSA_NAME &&
                         gimple_call_builtin_p(SSA_NAME_DEF_STMT(storage), BUILT_IN_MALLOC);
  }
}

format::Origin Linker::origin_of(Value atom) const {
  auto [source, operands] = modeller_.values.provenance(atom);
  format::Origin origin{
      .atom = atom, .is_pointer = modeller_.algebra.has_pointer(atom), .operands = operands};
  if (source == NULL_TREE) return origin;
  if (origin.is_pointer) {
    tree pointer = modeller_.algebra[atom].op == Opcode::parameter
                       ? modeller_.parameters.source(atom)
                       : source;
    origin.node = function_.pointers.read(pointer);
  }
  if (operands.size() == 2) {
    origin.kind = OriginKind::distance;
  } else if (TREE_CODE(source) == ADDR_EXPR) {
    tree place = TREE_OPERAND(source, 0);
    if (!operands.empty()) {
      origin.kind = OriginKind::member;
      origin.number = int_byte_position(TREE_OPERAND(place, 1));
      if (!is_open_end_of_common(TREE_OPERAND(place, 1)))
        origin.size = std::max<std::int64_t>(int_size_in_bytes(TREE_TYPE(place)), 0);
    } else if (VAR_P(place) && is_global_var(place)) {
      origin.kind = OriginKind::global;
      origin.symbol = link_name(place);
      const std::vector<format::MovedLocal>& moved = function_.notes.openmp.moved_locals;
      const auto found = std::ranges::find(moved, name_of(place), &format::MovedLocal::name);
      if (found != moved.end() && found->save_at && DECL_CONTEXT(place) == current_function_decl &&
          is_surely_moved(place))
        origin.number = found - moved.begin();
    } else {
      origin.kind = OriginKind::local;
      origin.number = TREE_CODE(place) == PARM_DECL ? argument_number(place) : -1;
    }
  } else if (!operands.empty() && modeller_.algebra[atom].op == Opcode::data) {
    origin.kind = OriginKind::element;
    const bool is_plain = TREE_CODE(TREE_TYPE(source)) == INTEGER_TYPE &&
                          !reverse_storage_order_for_component_p(source);
    origin.size = is_plain ? int_size_in_bytes(TREE_TYPE(source)) : 0;
    origin.number = TYPE_UNSIGNED(TREE_TYPE(source));
    describe_container(source, origin);
  } else if (!operands.empty()) {
    origin.kind = OriginKind::load;
    describe_container(source, origin);
    origin.is_restrict = origin.is_container && allocatables_.contains(get_base_address(source));
  } else if (TREE_CODE(source) == SSA_NAME) {
    describe_name(source, origin);
  }
  return origin;
}

void Linker::export_links() {
  Exporter& exporter = modeller_.exporter;
  const auto renumber = [&](Index& value) {
    if (value != none) value = exporter.export_value(value);
  };
  for (format::ModelledCall& call : links_.calls) {
    for (format::Actual& argument : call.arguments) renumber(argument.value);
    for (format::KnownCell& cell : call.cells) {
      renumber(cell.address);
      renumber(cell.value);
    }
  }
  for (const auto& [block, value] : bounds_)
    links_.bounds.push_back({block, exporter.export_value(value)});
  std::ranges::for_each(links_.escapes, renumber);
  for (format::Fill& fill : links_.fills) {
    renumber(fill.address);
    renumber(fill.size);
  }
  for (format::Barrier& barrier : links_.barriers) renumber(barrier.condition);
  for (const auto& [atom, base] : modeller_.accesses.bases()) {
    format::Base& added = links_.bases.emplace_back(base);
    renumber(added.atom);
    std::ranges::for_each(added.row, renumber);
  }
  for (const auto& [atom, index] : exporter.expressions()) {
    const Opcode op = modeller_.algebra[atom].op;
    if (op != Opcode::parameter && op != Opcode::data) continue;
    format::Origin origin = origin_of(atom);
    if (origin.kind == OriginKind::unknown && !origin.is_pointer) continue;
    renumber(origin.atom);
    std::ranges::for_each(origin.operands, renumber);
    links_.origins.push_back(std::move(origin));
  }
}

}  // namespace tbda::plugin::openmp
