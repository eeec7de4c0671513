#include "gcc-plugin/analysis/model/stores.h"

#include "gcc-plugin/analysis/types.h"
#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/compat/renamed.h"

namespace tbda::plugin {
namespace {

constexpr unsigned max_alias_queries = 200;

/// Whether the function is seen to store through a parameter. Nothing if its body is not at hand.
std::optional<bool> stores_through(tree callee, unsigned position) {
  // The notes of a header's function must not depend on what else the unit defines.
  if (callee == NULL_TREE || !gimple_has_body_p(callee) ||
      DECL_STRUCT_FUNCTION(callee) == nullptr || !gimple_in_ssa_p(DECL_STRUCT_FUNCTION(callee)) ||
      std::string_view(DECL_SOURCE_FILE(current_function_decl)) != main_input_filename) {
    return std::nullopt;
  }
  tree parameter = chain_index(static_cast<int>(position), DECL_ARGUMENTS(callee));
  tree pointer =
      parameter != NULL_TREE ? ssa_default_def(DECL_STRUCT_FUNCTION(callee), parameter) : NULL_TREE;
  return pointer != NULL_TREE && std::ranges::any_of(users_of(pointer), [&](gimple* user) {
           return gimple_store_p(user) && !gimple_clobber_p(user) &&
                  target_of(build_fold_addr_expr(gimple_get_lhs(user))) == pointer;
         });
}

/// A guess, since a proof checks the trusted loads against what the callee really writes.
bool seems_to_set(gcall* call, unsigned position, const Operations& operations) {
  tree pointer = copied_value(gimple_call_arg(call, position));
  tree variable = TREE_CODE(pointer) == ADDR_EXPR ? TREE_OPERAND(pointer, 0) : void_node;
  if (!VAR_P(variable) || is_global_var(variable) || RECORD_OR_UNION_TYPE_P(TREE_TYPE(variable)))
    return false;
  const auto sets_it = [&](const Reference& reference) {
    return reference.is_write && !reference.is_scalar() && target_of(reference.address) == variable;
  };
  const bool is_seen =
      stores_through(gimple_call_fndecl(call), position).value_or(!lang_GNU_Fortran());
  return is_seen || std::ranges::none_of(operations.references, sets_it);
}

}  // namespace

Stores::Stores(const Extent& extent, const Operations& operations) : extent_(extent) {
  for (const Reference& reference : operations.references) {
    if (reference.is_write && !reference.is_scalar() &&
        extent.contains(gimple_bb(reference.statement))) {
      tree target = reference.operand != NULL_TREE ? reference.operand : reference.address;
      stores_.emplace(roots_.of(target), &reference);
    }
  }
  for (gimple* statement : operations.calls) {
    auto* call = extent.contains(gimple_bb(statement)) ? dyn_cast<gcall*>(statement) : nullptr;
    for (unsigned i = 0; call != nullptr && i < gimple_call_num_args(call); ++i) {
      if (seems_to_set(call, i, operations))
        set_by_calls_.insert(roots_.of(gimple_call_arg(call, i)));
    }
  }
}

std::optional<Cell> Stores::cell_of(tree place) const {
  return is_integer_or_pointer(TREE_TYPE(place)) ? fixed_range_of(place) : std::nullopt;
}

std::optional<ByteRange> Stores::fixed_range_of(tree place) const {
  const std::optional<ByteRange> range = byte_range_of(place);
  if (!range || contains_bitfld_component_ref_p(place)) return std::nullopt;
  tree base = range->base;
  const bool is_fixed = DECL_P(base) || (TREE_CODE(base) == SSA_NAME &&
                                         !extent_.contains(gimple_bb(SSA_NAME_DEF_STMT(base))));
  return is_fixed ? range : std::nullopt;
}

std::vector<const Reference*> Stores::meant_for(tree place, bool has_fixed_address) {
  std::vector<const Reference*> found;
  const std::optional<Cell> cell = cell_of(place);
  for (auto [at, end] = stores_.equal_range(roots_.of(place)); at != end; ++at) {
    tree target = at->second->operand;
    // GCC's oracle compares two accesses of one iteration, which says nothing of a moving address.
    if (has_fixed_address && target != NULL_TREE) {
      const std::optional<ByteRange> other = fixed_range_of(target);
      const bool is_apart =
          cell && other && cell->base == other->base &&
          !ranges_maybe_overlap_p(cell->offset, cell->size, other->offset, other->size);
      if (is_apart || !refs_may_alias_p(place, target, false)) continue;
    }
    found.push_back(at->second);
  }
  return found;
}

bool Stores::may_change(tree place, bool has_fixed_address) {
  return set_by_calls_.contains(roots_.of(place)) || !meant_for(place, has_fixed_address).empty();
}

std::optional<Cell> Stores::assigned_cell(tree place) {
  if (set_by_calls_.contains(roots_.of(place))) return std::nullopt;
  const std::optional<Cell> cell = cell_of(place);
  const auto assigns = [&](const Reference* store) {
    return value_assigned(store->statement, *cell) != NULL_TREE;
  };
  return cell && std::ranges::all_of(meant_for(place, true), assigns) ? cell : std::nullopt;
}

tree Stores::value_assigned(gimple* statement, const Cell& cell) const {
  const bool assigns = gimple_assign_single_p(statement) && gimple_store_p(statement) &&
                       !gimple_clobber_p(statement) &&
                       cell_of(gimple_assign_lhs(statement)) == cell;
  return assigns ? gimple_assign_rhs1(statement) : NULL_TREE;
}

tree Stores::earliest_state(tree place, tree state) const {
  while (extent_.contains(gimple_bb(SSA_NAME_DEF_STMT(state)))) {
    gimple* definition = SSA_NAME_DEF_STMT(state);
    auto* phi = dyn_cast<gphi*>(definition);
    state = phi != nullptr ? entry_argument(phi) : gimple_vuse(definition);
    if (phi == nullptr || extent_.is_header(gimple_bb(phi)) ||
        extent_.contains(EDGE_PRED(gimple_bb(phi), 0)->src))
      continue;
    for (edge jump : *gimple_bb(phi)->preds) {  // the extent may leave out some
      if (extent_.contains(jump->src)) state = PHI_ARG_DEF_FROM_EDGE(phi, jump);
    }
  }
  const auto remember = [](ao_ref*, tree earlier, void* earliest) -> void* {
    *static_cast<tree*>(earliest) = earlier;
    return nullptr;
  };
  ao_ref reference;
  ao_ref_init(&reference, place);
  walk_equal_states(reference, state, remember, max_alias_queries, &state);
  return state;
}

}  // namespace tbda::plugin
