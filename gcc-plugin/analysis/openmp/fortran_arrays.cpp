// gfortran turns the subscripts of an element into one index before a plugin sees them. Each that
// is no constant still stands out, as it is converted to 64 bits on its own:
//
//   real u(5, 0:12, 0:12)      u(2, j + 1, k)  is  u[(long) k * 65 + (long) (j + 1) * 5 + 1]
#include "gcc-plugin/analysis/openmp/fortran_arrays.h"

#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/analysis/openmp/spelling.h"
#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/frontend/fortran_unit.h"

namespace tbda::plugin::openmp {
namespace {

using format::LayoutRole;

/// How `lang_type` begins in gfortran's trans.h, which is not among the headers for plugins.
struct GfortranArray {
  static constexpr int max_rank = 15;
  int rank;
  int corank;
  int kind;
  std::array<tree, max_rank> lower;
  std::array<tree, max_rank> upper;
  std::array<tree, max_rank> strides;
};

const GfortranArray* shape_of(tree type) {
  const bool is_array =
      lang_GNU_Fortran() && TREE_CODE(type) == ARRAY_TYPE && TYPE_LANG_FLAG_2(type);
  const auto* shape =
      is_array ? reinterpret_cast<const GfortranArray*>(TYPE_LANG_SPECIFIC(type)) : nullptr;
  return shape != nullptr && shape->corank == 0 ? shape : nullptr;
}

struct FlatIndex {
  std::vector<std::pair<tree, std::int64_t>> terms;  // subscripts and their factors
  std::int64_t constant = 0;

  /// False if it has another form.
  bool add(tree value, std::int64_t factor) {
    constexpr std::int64_t limit = std::int64_t{1} << 31;
    if (std::abs(factor) >= limit) return false;
    if (tree_fits_shwi_p(value)) {
      const bool is_small = std::abs(tree_to_shwi(value)) < limit;
      constant += is_small ? factor * tree_to_shwi(value) : 0;
      return is_small;
    }
    gimple* step = TREE_CODE(value) == SSA_NAME && SSA_NAME_IDENTIFIER(value) == NULL_TREE
                       ? SSA_NAME_DEF_STMT(value)
                       : nullptr;
    if (step == nullptr || !is_gimple_assign(step)) return false;
    tree first = gimple_assign_rhs1(step);
    tree second = gimple_assign_rhs2(step);
    switch (gimple_assign_rhs_code(step)) {
      case PLUS_EXPR:
        return add(first, factor) && add(second, factor);
      case MULT_EXPR:
        return tree_fits_shwi_p(second) && tree_to_shwi(second) > 0 &&
               tree_to_shwi(second) < limit && add(first, factor * tree_to_shwi(second));
      CASE_CONVERT:
        terms.emplace_back(first, factor);
        return TYPE_PRECISION(TREE_TYPE(first)) < TYPE_PRECISION(TREE_TYPE(value));
      default:
        return false;
    }
  }
};

}  // namespace

bool is_in_descriptor(tree place) {
  for (; place != NULL_TREE && handled_component_p(place); place = TREE_OPERAND(place, 0)) {
    if (is_descriptor(TREE_TYPE(TREE_OPERAND(place, 0)))) return true;
  }
  return false;
}

int rank_of(tree descriptor) {
  const auto* shape = reinterpret_cast<const GfortranArray*>(TYPE_LANG_SPECIFIC(descriptor));
  for (tree field = TYPE_FIELDS(descriptor); field != NULL_TREE; field = DECL_CHAIN(field)) {
    if (name_of(field) != "dim") continue;
    return int_size_in_bytes(TREE_TYPE(field)) / int_size_in_bytes(TREE_TYPE(TREE_TYPE(field))) -
           (shape != nullptr ? shape->corank : 0);
  }
  return 0;
}

bool is_coarray(tree type) {
  if (!lang_GNU_Fortran() || !(is_descriptor(type) || TYPE_LANG_FLAG_2(type))) return false;
  const auto* shape = reinterpret_cast<const GfortranArray*>(TYPE_LANG_SPECIFIC(type));
  return shape != nullptr && shape->corank > 0;
}

LayoutRole layout_role_of(tree source) {
  if (!lang_GNU_Fortran()) return LayoutRole::other;
  std::string_view word;
  if (TREE_CODE(source) == SSA_NAME) {
    word = stem_of(source);
    if (gimple_assign_load_p(SSA_NAME_DEF_STMT(source))) {
      return layout_role_of(gimple_assign_rhs1(SSA_NAME_DEF_STMT(source)));
    }
  } else if (TREE_CODE(source) == COMPONENT_REF) {
    tree field = TREE_OPERAND(source, 1);
    word = is_in_descriptor(source) ? name_of(field) : stem_of(field);
  }
  if (word == "offset") return LayoutRole::origin;
  return word == "stride" ? LayoutRole::stride : LayoutRole::other;
}

bool may_remap_pointer(gimple* statement) {
  tree result = lang_GNU_Fortran() ? gimple_get_lhs(statement) : NULL_TREE;
  if (result == NULL_TREE || !POINTER_TYPE_P(TREE_TYPE(result)) || TYPE_RESTRICT(TREE_TYPE(result)))
    return false;
  const bool is_temporary = TREE_CODE(result) == SSA_NAME && SSA_NAME_VAR(result) == NULL_TREE;
  return !is_temporary && may_remap_at(gimple_location(statement));
}

tree uncorrected_stride(tree name) {
  if (!lang_GNU_Fortran() || stem_of(name) != "stride") return NULL_TREE;
  tree value = copied_value(name);
  gimple* definition = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
  if (definition == nullptr) return NULL_TREE;
  if (is_gimple_assign(definition) && gimple_assign_rhs_code(definition) == MAX_EXPR &&
      integer_zerop(gimple_assign_rhs2(definition))) {
    return gimple_assign_rhs1(definition);
  }
  auto* phi = dyn_cast<gphi*>(definition);
  for (unsigned i = 0; phi != nullptr && gimple_phi_num_args(phi) == 2 && i < 2; ++i) {
    tree loaded = copied_value(gimple_phi_arg_def(phi, i));
    if (integer_onep(copied_value(gimple_phi_arg_def(phi, 1 - i))) &&
        layout_role_of(loaded) == LayoutRole::stride)
      return loaded;
  }
  return NULL_TREE;
}

std::optional<std::pair<tree, int>> dummy_with_stride(tree name) {
  if (TREE_CODE(name) != SSA_NAME || stem_of(name) != "stride") return std::nullopt;
  for (tree dummy = DECL_ARGUMENTS(current_function_decl); dummy != NULL_TREE;
       dummy = DECL_CHAIN(dummy)) {
    const GfortranArray* shape =
        POINTER_TYPE_P(TREE_TYPE(dummy)) ? shape_of(TREE_TYPE(TREE_TYPE(dummy))) : nullptr;
    for (int k = 1; shape != nullptr && k < shape->rank; ++k) {
      tree stride = shape->strides[k];
      if (stride != NULL_TREE && DECL_P(stride) && DECL_NAME(stride) == SSA_NAME_IDENTIFIER(name))
        return {{dummy, k}};
    }
  }
  return std::nullopt;
}

std::optional<BoundInDescriptor> bound_in_descriptor(tree place) {
  if (!is_in_descriptor(place) || TREE_CODE(place) != COMPONENT_REF) return std::nullopt;
  tree element = TREE_OPERAND(place, 0);
  if (TREE_CODE(element) != ARRAY_REF || !tree_fits_shwi_p(TREE_OPERAND(element, 1)) ||
      TREE_CODE(TREE_OPERAND(element, 0)) != COMPONENT_REF)
    return std::nullopt;
  return BoundInDescriptor{TREE_OPERAND(TREE_OPERAND(element, 0), 0),
                           int(tree_to_shwi(TREE_OPERAND(element, 1))),
                           name_of(TREE_OPERAND(place, 1))};
}

tree stored_bound(tree name) {
  gimple* load = SSA_NAME_DEF_STMT(name);
  tree place = gimple_assign_load_p(load) ? gimple_assign_rhs1(load) : NULL_TREE;
  const std::optional<BoundInDescriptor> bound = bound_in_descriptor(place);
  if (!bound || !VAR_P(bound->array) || !DECL_ARTIFICIAL(bound->array)) return NULL_TREE;
  for (gimple* store = SSA_NAME_DEF_STMT(gimple_vuse(load)); is_gimple_assign(store);
       store = SSA_NAME_DEF_STMT(gimple_vuse(store))) {
    if (is_same_place(gimple_assign_lhs(store), place) && is_gimple_val(gimple_assign_rhs1(store)))
      return gimple_assign_rhs1(store);
    if (refs_may_alias_p(gimple_assign_lhs(store), place, false)) break;
  }
  return NULL_TREE;
}

tree only_lower_bound(tree descriptor) {
  const auto member = [](tree whole, std::string_view name) {
    tree field = TYPE_FIELDS(TREE_TYPE(whole));
    while (field != NULL_TREE && name_of(field) != name) field = DECL_CHAIN(field);
    return field != NULL_TREE ? build3(COMPONENT_REF, TREE_TYPE(field), whole, field, NULL_TREE)
                              : NULL_TREE;
  };
  tree all = member(descriptor, "dim");
  tree type = all != NULL_TREE ? TREE_TYPE(all) : NULL_TREE;
  if (type == NULL_TREE || int_size_in_bytes(type) != int_size_in_bytes(TREE_TYPE(type)))
    return NULL_TREE;
  return member(build4(ARRAY_REF, TREE_TYPE(type), all, build_zero_cst(TYPE_DOMAIN(type)),
                       NULL_TREE, NULL_TREE),
                "lbound");
}

int declared_rank(tree type) { return shape_of(type) != nullptr ? shape_of(type)->rank : 0; }

bool has_last_extent(tree type) {
  const GfortranArray* shape = shape_of(type);
  if (shape == nullptr || shape->rank == 0) return false;
  tree lower = shape->lower[shape->rank - 1];
  tree upper = shape->upper[shape->rank - 1];
  if (lower == NULL_TREE || upper == NULL_TREE || TYPE_MAX_VALUE(TYPE_DOMAIN(type)) == NULL_TREE)
    return false;
  return !tree_fits_shwi_p(lower) || !tree_fits_shwi_p(upper) ||
         tree_to_shwi(upper) - tree_to_shwi(lower) >= 2;
}

bool is_open_end_of_common(tree member) {
  const GfortranArray* shape = shape_of(TREE_TYPE(member));
  return TREE_CODE(member) == FIELD_DECL && DECL_CHAIN(member) == NULL_TREE &&
         !is_host_variable(member) && shape != nullptr && shape->rank > 0 &&
         tree_int_cst_equal(shape->lower[shape->rank - 1], shape->upper[shape->rank - 1]) != 0;
}

bool has_assumed_size_from_one(tree type) {
  const GfortranArray* shape = shape_of(type);
  return shape != nullptr && shape->rank > 0 && shape->upper[shape->rank - 1] == NULL_TREE &&
         std::ranges::all_of(std::span(shape->lower).first(shape->rank),
                             [](tree bound) { return bound != NULL_TREE && integer_onep(bound); });
}

std::vector<BoundedSubscript> bounded_subscripts(tree element) {
  if (TREE_CODE(element) != ARRAY_REF || declared_rank(TREE_TYPE(TREE_OPERAND(element, 0))) < 2)
    return {};
  const GfortranArray& shape = *shape_of(TREE_TYPE(TREE_OPERAND(element, 0)));
  FlatIndex index;
  if (!index.add(TREE_OPERAND(element, 1), 1)) return {};
  std::vector<tree> subscripts(shape.rank);
  for (int k = 0; k < shape.rank; ++k) {
    const bool is_last = k + 1 == shape.rank;
    if (!tree_fits_shwi_p(shape.strides[k]) || !tree_fits_shwi_p(shape.lower[k]) ||
        tree_to_shwi(shape.strides[k]) <= (k == 0 ? 0 : tree_to_shwi(shape.strides[k - 1])) ||
        (!is_last && !tree_fits_shwi_p(shape.upper[k])))
      return {};
    const std::int64_t stride = tree_to_shwi(shape.strides[k]);
    const auto term = std::ranges::find_if(index.terms, [&](const auto& one) {
      return is_last ? one.second % stride == 0 : one.second == stride;
    });
    if (term == index.terms.end()) continue;
    subscripts[k] = term->first;
    index.terms.erase(term);
    index.constant += stride * tree_to_shwi(shape.lower[k]);
  }
  // Old programs run through a whole array by its first subscript, as in a(i, 1).
  while (!subscripts.empty() && subscripts.back() == NULL_TREE) subscripts.pop_back();
  std::vector<BoundedSubscript> found;
  for (std::size_t k = 0; index.terms.empty() && k + 1 < subscripts.size(); ++k) {
    if (subscripts[k] == NULL_TREE) continue;
    // The constant must come from the other dimensions alone.
    const std::int64_t next = tree_to_shwi(shape.strides[k + 1]);
    if ((index.constant % next + next) % next >= tree_to_shwi(shape.strides[k])) return {};
    found.push_back({subscripts[k], tree_to_shwi(shape.lower[k]), tree_to_shwi(shape.upper[k])});
  }
  return found;
}

}  // namespace tbda::plugin::openmp
