#include "gcc-plugin/analysis/memory.h"

#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/analysis/variables.h"

namespace tbda::plugin {
namespace {

constexpr int max_root_steps = 64;

/// `*&x` is `x`.
tree without_indirection(tree place) {
  while (TREE_CODE(place) == MEM_REF && integer_zerop(TREE_OPERAND(place, 1))) {
    const Term pointer = origin_of({TREE_OPERAND(place, 0)});
    if (TREE_CODE(pointer.operand) != ADDR_EXPR) break;
    tree target = TREE_OPERAND(pointer.operand, 0);
    if (!types_compatible_p(TREE_TYPE(target), TREE_TYPE(place))) break;
    place = target;
  }
  return place;
}

/// The pointer that a statement starts from, also where it masks it or may choose another. Or null.
tree source_pointer(gimple* definition) {
  if (auto* phi = dyn_cast<gphi*>(definition)) return entry_argument(phi);
  if (!is_gimple_assign(definition) || gimple_assign_load_p(definition)) return NULL_TREE;
  tree operand = gimple_assign_rhs1(definition);
  return POINTER_TYPE_P(TREE_TYPE(operand)) ? operand : NULL_TREE;
}

}  // namespace

InnerReference inner_reference(tree place) {
  poly_int64 bit_size = 0;
  poly_int64 bit_position = 0;
  tree offset = NULL_TREE;
  machine_mode mode{};
  int is_unsigned = 0;
  int is_reversed = 0;
  int is_volatile = 0;
  tree base = get_inner_reference(place, &bit_size, &bit_position, &offset, &mode, &is_unsigned,
                                  &is_reversed, &is_volatile);
  const std::int64_t first = bits_to_bytes_round_down(bit_position).to_constant();
  if (!known_gt(bit_size, 0)) return {base, offset, first, 0};
  return {base, offset, first,
          bits_to_bytes_round_up(bit_position + bit_size).to_constant() - first};
}

std::optional<ByteRange> byte_range_of(tree place) {
  const std::int64_t size = int_size_in_bytes(TREE_TYPE(place));
  poly_int64 offset = 0;
  tree base = get_addr_base_and_unit_offset(place, &offset);
  if (base == NULL_TREE || size <= 0) return std::nullopt;
  if (TREE_CODE(base) == MEM_REF) {
    offset += mem_ref_offset(base).force_shwi();
    base = TREE_OPERAND(base, 0);
    while (TREE_CODE(base) == SSA_NAME && gimple_assign_ssa_name_copy_p(SSA_NAME_DEF_STMT(base))) {
      base = gimple_assign_rhs1(SSA_NAME_DEF_STMT(base));
    }
    tree address = copied_value(base);
    if (TREE_CODE(address) == ADDR_EXPR && VAR_P(TREE_OPERAND(address, 0))) {
      base = TREE_OPERAND(address, 0);
    }
  } else if (!DECL_P(base)) {
    return std::nullopt;
  }
  return ByteRange{base, offset.coeffs[0], size};
}

bool is_same_place(tree a, tree b) {
  const std::optional<ByteRange> range = byte_range_of(a);
  return range && range == byte_range_of(b);
}

bool is_same_memory(tree a, tree b, int depth) {
  if (!types_compatible_p(TREE_TYPE(a), TREE_TYPE(b))) return false;
  if (is_same_place(a, b)) return true;
  a = without_indirection(a);
  b = without_indirection(b);
  if (TREE_CODE(a) != TREE_CODE(b) || !REFERENCE_CLASS_P(a)) return a == b;
  for (int i = 0; i < TREE_OPERAND_LENGTH(a); ++i) {
    tree x = TREE_OPERAND(a, i);
    tree y = TREE_OPERAND(b, i);
    if (x == y) continue;
    if (x == NULL_TREE || y == NULL_TREE) return false;
    const bool is_whole = i == 0 && handled_component_p(a);
    if (!(is_whole ? is_same_memory(x, y, depth) : is_same_value({x}, {y}, depth + 1)))
      return false;
  }
  return true;
}

bool is_same_operand(tree a, tree b) {
  return operand_equal_p(a, b, 0) && types_compatible_p(TREE_TYPE(a), TREE_TYPE(b));
}

tree across_iterations(tree place) {
  constexpr unsigned own_clique = 1;  // of the current function's parameters
  tree copy = unshare_expr(place);
  tree base = copy;
  while (handled_component_p(base)) base = TREE_OPERAND(base, 0);
  if (TREE_CODE(base) != MEM_REF || MR_DEPENDENCE_CLIQUE(base) <= own_clique) return place;
  MR_DEPENDENCE_CLIQUE(base) = 0;
  MR_DEPENDENCE_BASE(base) = 0;
  return copy;
}

tree target_of(tree pointer, bool* is_aliased) {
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
      if (is_aliased != nullptr) *is_aliased |= is_users_variable(SSA_NAME_VAR(pointer));
      pointer = gimple_assign_rhs1(definition);
    }
  }
}

tree entry_argument(gphi* phi) {
  for (edge jump : *gimple_bb(phi)->preds) {
    if (!dominated_by_p(CDI_DOMINATORS, jump->src, jump->dest)) {
      return PHI_ARG_DEF_FROM_EDGE(phi, jump);
    }
  }
  return NULL_TREE;
}

Root Roots::find(tree expression, int steps) {
  while (handled_component_p(expression) || TREE_CODE(expression) == MEM_REF) {
    expression = TREE_OPERAND(expression, 0);
  }
  tree target = target_of(expression);
  std::tuple<tree, Root, std::int64_t> key{target, none, 0};
  if (TREE_CODE(target) == SSA_NAME && steps < max_root_steps) {
    gimple* definition = SSA_NAME_DEF_STMT(target);
    if (tree source = source_pointer(definition)) return find(source, steps + 1);
    if (gimple_assign_load_p(definition)) {
      tree place = gimple_assign_rhs1(definition);
      poly_int64 offset = 0;
      const bool is_fixed = get_addr_base_and_unit_offset(place, &offset) != NULL_TREE;
      key = {NULL_TREE, find(place, steps + 1), is_fixed ? offset.coeffs[0] : -1};
    }
  }
  return roots_.try_emplace(key, roots_.size()).first->second;
}

}  // namespace tbda::plugin
