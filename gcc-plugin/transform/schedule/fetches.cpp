#include "gcc-plugin/transform/schedule/fetches.h"

#include "gcc-plugin/analysis/openmp/fortran_arrays.h"
#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/transform/schedule/declined.h"

namespace tbda::plugin::schedule {
namespace {

/// A reference and `this` lead to a whole object, unless a call has freed that.
bool may_trap(gimple* definition) {
  if (!gimple_could_trap_p(definition)) return false;
  const std::optional<ByteRange> range = gimple_assign_load_p(definition)
                                             ? byte_range_of(gimple_assign_rhs1(definition))
                                             : std::nullopt;
  if (!range || TREE_CODE(range->base) != SSA_NAME || !SSA_NAME_IS_DEFAULT_DEF(range->base))
    return true;
  const auto may_free = [](gimple* one) {
    return is_gimple_call(one) && gimple_vdef(one) != NULL_TREE;
  };
  if (!lang_GNU_Fortran() && std::ranges::any_of(all_statements(), may_free)) return true;
  tree argument = SSA_NAME_VAR(range->base);
  tree referent = TREE_TYPE(TREE_TYPE(range->base));
  const bool is_this = argument == DECL_ARGUMENTS(current_function_decl) &&
                       TREE_CODE(TREE_TYPE(current_function_decl)) == METHOD_TYPE;
  const bool is_whole = (is_this || TREE_CODE(TREE_TYPE(range->base)) == REFERENCE_TYPE) &&
                        TREE_CODE(referent) != ARRAY_TYPE;
  return !is_whole || range->offset < 0 ||
         range->offset + range->size > int_size_in_bytes(referent);
}

bool mentions(const Algebra& algebra, Value value, Value part) {
  return value == part || std::ranges::any_of(algebra[value].operands, [&](Value one) {
           return mentions(algebra, one, part);
         });
}

/// The member of a Fortran descriptor that the value is, or that it is with 1 in the place of 0.
tree descriptor_member(tree value) {
  if (TREE_CODE(value) != SSA_NAME) return openmp::is_in_descriptor(value) ? value : NULL_TREE;
  gimple* definition = SSA_NAME_DEF_STMT(value);
  if (gimple_assign_load_p(definition)) return descriptor_member(gimple_assign_rhs1(definition));
  auto* phi = dyn_cast<gphi*>(definition);
  for (unsigned i = 0; phi != nullptr && gimple_phi_num_args(phi) == 2 && i < 2; ++i) {
    if (integer_onep(gimple_phi_arg_def(phi, i)) &&
        TREE_CODE(gimple_phi_arg_def(phi, 1 - i)) == SSA_NAME &&
        gimple_assign_load_p(SSA_NAME_DEF_STMT(gimple_phi_arg_def(phi, 1 - i))))
      return descriptor_member(gimple_phi_arg_def(phi, 1 - i));
  }
  return NULL_TREE;
}

}  // namespace

Fetches::Fetches(Parts& parts) : parts_(parts) {
  const std::vector<Reference>& references = parts.operations.references;
  for (const Reference& store : references) {
    for (const Reference& load : references) {
      if (store.is_write && parts.values.trusts(load.statement) &&
          refs_may_alias_p(across_iterations(load.operand), across_iterations(store.operand)))
        first_doubt_ = std::min(first_doubt_, parts.extent.position(gimple_bb(store.statement)));
    }
  }
}

const Fetches::Entry& Fetches::of(Value parameter) {
  if (const auto found = entries_.find(parameter); found != entries_.end()) return found->second;
  Entry entry;
  entry.recipe.source = parts_.parameters.source(parameter);
  if (TREE_CODE(entry.recipe.source) == SSA_NAME &&
      parts_.parameters.value_at_entry(parameter) == NULL_TREE) {
    add_definition(parameter, entry);
  } else {
    all_names_in(entry.recipe.source, [&](tree name) {
      add_operand(name, entry);
      return true;
    });
  }
  entry.fetch.expected = expected_value(parameter);
  for (const Value value : entry.fetch.values) {
    if (!is_formula(parts_.algebra, value) || parts_.algebra.depth_of(value) > 0)
      throw Declined{"a bound is not known ahead of it"};
  }
  return entries_[parameter] = std::move(entry);
}

void Fetches::add_definition(Value parameter, Entry& entry) {
  gimple* definition = entry.recipe.definition = SSA_NAME_DEF_STMT(entry.recipe.source);
  if (!is_gimple_assign(definition) ||
      (gimple_assign_load_p(definition) && !parts_.values.trusts(definition)))
    throw Declined{"a bound is not known ahead of it"};
  if (gimple_assign_load_p(definition)) {
    entry.fetch.values = {
        parts_.values.address_of(gimple_assign_rhs1(definition), definition, false)};
  } else {
    for (tree name : operand_names(definition, SSA_OP_USE)) add_operand(name, entry);
  }

  const std::vector<tree>& names = parts_.parameters.names(parameter);
  if (!std::ranges::all_of(names, [](tree name) { return may_trap(SSA_NAME_DEF_STMT(name)); }))
    return;
  const bool needs_fetch =
      std::ranges::any_of(entry.fetch.values, [&](Value value) { return rests_on_nest(value); });
  for (tree name : names) {
    // A store cannot keep the rest of its own block from running, but may change what that loads.
    basic_block block = gimple_bb(SSA_NAME_DEF_STMT(name));
    const Index position = parts_.extent.position(block);
    if (position < first_doubt_ || (position == first_doubt_ && !needs_fetch))
      entry.fetch.blocks.push_back(parts_.blocks.at(block));
  }
  if (entry.fetch.blocks.empty())
    throw Declined{"it loads a bound or a pointer only after a store that may change another"};
}

/// Whether the nest itself loads or computes one of the value's parameters.
bool Fetches::rests_on_nest(Value value) const {
  const format::Expression& expression = parts_.algebra[value];
  if (expression.op != Opcode::parameter)
    return std::ranges::any_of(expression.operands, [&](Value one) { return rests_on_nest(one); });
  tree source = parts_.parameters.value_at_entry(value);
  return source == NULL_TREE || !parts_.parameters.names(value).empty() ||
         (TREE_CODE(source) != SSA_NAME && TREE_CODE(source) != ADDR_EXPR);
}

void Fetches::add_operand(tree name, Entry& entry) {
  gimple* definition = SSA_NAME_DEF_STMT(name);
  if (!parts_.extent.contains(gimple_bb(definition))) return;
  entry.recipe.computed.push_back(name);
  entry.fetch.values.push_back(parts_.values.of(
      name, entry.recipe.definition != nullptr ? entry.recipe.definition : definition));
}

/// Nearly all Fortran arrays are contiguous along their first dimension, and only then do they
/// gain.
std::int64_t Fetches::expected_value(Value parameter) const {
  tree member =
      lang_GNU_Fortran() ? descriptor_member(parts_.parameters.source(parameter)) : NULL_TREE;
  if (member == NULL_TREE || TREE_CODE(member) != COMPONENT_REF) return 0;
  if (const auto bound = openmp::bound_in_descriptor(member))
    return bound->dimension == 0 && bound->member == "stride" ? 1 : 0;
  if (name_of(TREE_OPERAND(member, 1)) != "span") return 0;
  for (const Reference& reference : parts_.operations.references) {
    if (mentions(parts_.algebra, parts_.accesses.at(reference.statement).offset, parameter))
      return reference.fixed_size();
  }
  return 0;
}

}  // namespace tbda::plugin::schedule
