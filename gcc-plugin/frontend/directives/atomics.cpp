#include "gcc-plugin/frontend/directives/atomics.h"

#include "gcc-plugin/frontend/directives/trees.h"

namespace tbda::plugin::directives {
namespace {

tree evaluated_once(tree value) {
  tree saved = build1(SAVE_EXPR, TYPE_MAIN_VARIANT(TREE_TYPE(value)), value);
  TREE_SIDE_EFFECTS(saved) = 1;
  return saved;
}

bool is_same(tree a, tree b) {
  a = tree_strip_nop_conversions(a);
  b = tree_strip_nop_conversions(b);
  return a == b || (TREE_CODE(a) == TREE_CODE(b) && operand_equal_p(a, b));
}

}  // namespace

bool is_atomic_construct(tree node) {
  const tree_code code = TREE_CODE(node);
  return code == OMP_ATOMIC || code == OMP_ATOMIC_READ || code == OMP_ATOMIC_CAPTURE_OLD ||
         code == OMP_ATOMIC_CAPTURE_NEW;
}

tree lower_atomic(tree construct) {
  const tree_code code = TREE_CODE(construct);
  const location_t location = EXPR_LOC_OR_LOC(construct, UNKNOWN_LOCATION);
  tree given = TREE_OPERAND(construct, 0);
  tree named = TREE_CODE(given) == ADDR_EXPR ? TREE_OPERAND(given, 0) : NULL_TREE;
  const bool is_variable = named != NULL_TREE && DECL_P(tree_strip_any_location_wrapper(named));
  tree address = is_variable ? given : evaluated_once(given);
  tree place = is_variable ? named : dereference(address);

  const auto exclude = [&](abi::Step step) {
    return call(
        "exclude", none,
        {constant(static_cast<int>(step)), address, constant(code == OMP_ATOMIC_READ ? 1 : 0)});
  };
  std::vector<tree> steps{exclude(abi::Step::atomic)};
  tree result = void_node;
  if (code == OMP_ATOMIC_READ || code == OMP_ATOMIC_CAPTURE_OLD)
    result = steps.emplace_back(evaluated_once(place));
  if (code != OMP_ATOMIC_READ) {
    tree old = code == OMP_ATOMIC_CAPTURE_OLD ? result : place;
    tree value = substitute(TREE_OPERAND(construct, 1), [&](tree node) {
      const bool is_place =
          (named != NULL_TREE && (DECL_P(node) || REFERENCE_CLASS_P(node)) &&
           is_same(node, named)) ||
          (TREE_CODE(node) == INDIRECT_REF && is_same(TREE_OPERAND(node, 0), given));
      return is_place && TYPE_MAIN_VARIANT(TREE_TYPE(node)) == TYPE_MAIN_VARIANT(TREE_TYPE(place))
                 ? old
                 : NULL_TREE;
    });
    if (code == OMP_ATOMIC_CAPTURE_NEW) result = value = evaluated_once(value);
    steps.push_back(build2_loc(location, MODIFY_EXPR, TREE_TYPE(place), place, value));
  }
  steps.push_back(exclude(abi::Step::atomic_end));
  return std::accumulate(steps.rbegin(), steps.rend(), result, [&](tree rest, tree step) {
    return build2_loc(location, COMPOUND_EXPR, TREE_TYPE(rest), step, rest);
  });
}

}  // namespace tbda::plugin::directives
