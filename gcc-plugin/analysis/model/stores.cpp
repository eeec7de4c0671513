#include "gcc-plugin/analysis/model/stores.h"

#include "gcc-plugin/compat/renamed.h"

namespace tbda::plugin {
namespace {

constexpr int max_root_steps = 64;
constexpr unsigned max_alias_queries = 200;

/// The pointer that a statement copies or moves, or null.
tree derived_from(gimple* definition) {
  if (auto* phi = dyn_cast<gphi*>(definition)) {
    for (edge jump : *gimple_bb(phi)->preds) {
      if (!dominated_by_p(CDI_DOMINATORS, jump->src, jump->dest)) {
        return PHI_ARG_DEF_FROM_EDGE(phi, jump);
      }
    }
  }
  if (!is_gimple_assign(definition) || gimple_assign_load_p(definition)) return NULL_TREE;
  tree operand = gimple_assign_rhs1(definition);
  return POINTER_TYPE_P(TREE_TYPE(operand)) ? operand : NULL_TREE;
}

}  // namespace

Stores::Stores(const Extent& extent, const Operations& operations) : extent_(extent) {
  for (const Reference& reference : operations.references) {
    if (reference.is_write && !reference.is_scalar() &&
        extent.contains(gimple_bb(reference.statement))) {
      tree target = reference.operand != NULL_TREE ? reference.operand : reference.address;
      stores_.emplace(root_of(target), &reference);
    }
  }
}

Stores::Root Stores::root_of(tree expression, int steps) {
  while (handled_component_p(expression) || TREE_CODE(expression) == MEM_REF ||
         TREE_CODE(expression) == ADDR_EXPR) {
    expression = TREE_OPERAND(expression, 0);
  }
  std::tuple<tree, Root, std::int64_t> key{expression, none, 0};
  if (TREE_CODE(expression) == SSA_NAME && steps < max_root_steps) {
    gimple* definition = SSA_NAME_DEF_STMT(expression);
    if (tree origin = derived_from(definition)) return root_of(origin, steps + 1);
    if (gimple_assign_load_p(definition)) {
      tree place = gimple_assign_rhs1(definition);
      poly_int64 offset = 0;
      const bool is_fixed = get_addr_base_and_unit_offset(place, &offset) != NULL_TREE;
      key = {NULL_TREE, root_of(place, steps + 1), is_fixed ? offset.coeffs[0] : -1};
    }
  }
  return roots_.try_emplace(key, roots_.size()).first->second;
}

std::optional<Cell> Stores::cell_of(tree place) const {
  tree type = TREE_TYPE(place);
  return INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type) ? bytes_of(place) : std::nullopt;
}

std::optional<Cell> Stores::bytes_of(tree place) const {
  const std::int64_t size = int_size_in_bytes(TREE_TYPE(place));
  if (size <= 0 || contains_bitfld_component_ref_p(place)) return std::nullopt;
  poly_int64 offset = 0;
  tree base = get_addr_base_and_unit_offset(place, &offset);
  if (base != NULL_TREE && TREE_CODE(base) == MEM_REF) {
    offset += mem_ref_offset(base).force_shwi();
    base = TREE_OPERAND(base, 0);
    while (TREE_CODE(base) == SSA_NAME && gimple_assign_ssa_name_copy_p(SSA_NAME_DEF_STMT(base))) {
      base = gimple_assign_rhs1(SSA_NAME_DEF_STMT(base));
    }
    tree address = copied_value(base);
    if (TREE_CODE(address) == ADDR_EXPR && VAR_P(TREE_OPERAND(address, 0))) {
      base = TREE_OPERAND(address, 0);
    } else if (TREE_CODE(base) != SSA_NAME ||
               extent_.contains(gimple_bb(SSA_NAME_DEF_STMT(base)))) {
      return std::nullopt;
    }
  }
  if (base == NULL_TREE) return std::nullopt;
  return Cell{base, offset.coeffs[0], size};
}

std::vector<const Reference*> Stores::meant_for(tree place, bool has_fixed_address) {
  std::vector<const Reference*> found;
  const std::optional<Cell> cell = cell_of(place);
  for (auto [at, end] = stores_.equal_range(root_of(place)); at != end; ++at) {
    tree target = at->second->operand;
    // GCC's oracle compares two accesses of one iteration, which says nothing of a moving address.
    if (has_fixed_address && target != NULL_TREE) {
      const std::optional<Cell> other = bytes_of(target);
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
  return !meant_for(place, has_fixed_address).empty();
}

std::optional<Cell> Stores::assigned_cell(tree place) {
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
    state = is_a<gphi*>(definition) ? derived_from(definition) : gimple_vuse(definition);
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
