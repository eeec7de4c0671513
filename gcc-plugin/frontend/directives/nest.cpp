#include "gcc-plugin/frontend/directives/nest.h"

namespace tbda::plugin::directives {
namespace {

tree plain(tree node) { return tree_strip_any_location_wrapper(node); }

tree integer_like(tree type, bool is_unsigned) {
  return build_nonstandard_integer_type(TYPE_PRECISION(type), is_unsigned ? 1 : 0);
}

tree advanced(tree value, tree amount) {
  tree type = TYPE_MAIN_VARIANT(TREE_TYPE(value));
  if (POINTER_TYPE_P(type))
    return build2(POINTER_PLUS_EXPR, type, value, fold_convert(sizetype, amount));
  return build2(PLUS_EXPR, type, value, fold_convert(type, amount));
}

/// A bound that depends on an outer counter is a vector of that, a factor and a term.
tree bound_of(tree bound, tree type, Block& block) {
  if (TREE_CODE(bound) != TREE_VEC) return block.keep(fold_convert(type, bound));
  tree outer = TREE_VEC_ELT(bound, 0);
  tree term = block.keep(TREE_VEC_ELT(bound, 2));
  if (POINTER_TYPE_P(type)) return advanced(outer, term);
  tree factor = block.keep(fold_convert(type, TREE_VEC_ELT(bound, 1)));
  return advanced(build2(MULT_EXPR, type, fold_convert(type, outer), factor), term);
}

tree count_of(tree_code test, tree first, tree limit, tree step) {
  const bool is_down =
      test == GT_EXPR || test == GE_EXPR ||
      (test == NE_EXPR && TREE_CODE(step) == INTEGER_CST && tree_int_cst_sgn(step) < 0);
  tree type = integer_like(TREE_TYPE(first), true);
  const auto minus = [&](tree a, tree b) {
    return fold_build2(MINUS_EXPR, type, fold_convert(type, a), fold_convert(type, b));
  };
  tree span = is_down ? minus(first, limit) : minus(limit, first);
  if (test != LE_EXPR && test != GE_EXPR) span = minus(span, integer_one_node);
  tree stride = is_down ? minus(integer_zero_node, step) : fold_convert(type, step);
  tree steps = fold_convert(uint64_type_node, fold_build2(TRUNC_DIV_EXPR, type, span, stride));
  // No branch, which would end a region of the model.
  tree runs = fold_convert(uint64_type_node, fold_build2(test, boolean_type_node, first, limit));
  return build2(BIT_AND_EXPR, uint64_type_node,
                fold_build2(PLUS_EXPR, uint64_type_node, steps, constant(1)),
                build1(NEGATE_EXPR, uint64_type_node, runs));
}

/// In the shape that gfortran gives a `do` loop.
tree fortran_loop(tree test, tree body, tree step, location_t location) {
  tree end = create_artificial_label(location);
  tree leaves = invert_truthvalue(test);
  Block iteration(location);
  iteration.add_if(leaves, build1(GOTO_EXPR, void_type_node, end));
  iteration.add(body);
  iteration.add(step);
  Block whole(location);
  tree loop = build1(LOOP_EXPR, void_type_node, iteration.finish());
  TREE_SIDE_EFFECTS(loop) = 1;
  whole.add(loop);
  whole.add(build1(LABEL_EXPR, void_type_node, end));
  return whole.finish();
}

tree c_loop(tree test, tree body, tree step, location_t location) {
  tree loop = make_node(FOR_STMT);
  TREE_TYPE(loop) = void_type_node;
  SET_EXPR_LOCATION(loop, location);
  FOR_COND(loop) = test;
  FOR_BODY(loop) = body;
  FOR_EXPR(loop) = step;
  return loop;
}

}  // namespace

tree Nest::counter(int level) const {
  return plain(TREE_OPERAND(TREE_VEC_ELT(OMP_FOR_INIT(construct_), level), 0));
}

bool Nest::declares(tree variable) const {
  bool found = false;
  for_each_node(OMP_FOR_PRE_BODY(construct_), [&](tree node) {
    found |= TREE_CODE(node) == DECL_EXPR && DECL_EXPR_DECL(node) == variable;
    return true;
  });
  return found;
}

tree Nest::step_of(int level) const {
  tree increment = TREE_VEC_ELT(OMP_FOR_INCR(construct_), level);
  tree type = integer_like(TREE_TYPE(counter(level)), false);
  const auto amount = [&](tree value, bool is_down) {
    value = fold_convert(type, plain(value));
    return is_down ? fold_build1(NEGATE_EXPR, type, value) : value;
  };
  const tree_code code = TREE_CODE(increment);
  if (code != MODIFY_EXPR)
    return amount(TREE_OPERAND(increment, 1),
                  code == PREDECREMENT_EXPR || code == POSTDECREMENT_EXPR);
  tree sum = TREE_OPERAND(increment, 1);
  const int side = plain(TREE_OPERAND(sum, 0)) == counter(level) ? 1 : 0;
  return amount(TREE_OPERAND(sum, side), TREE_CODE(sum) == MINUS_EXPR);
}

std::optional<std::int64_t> Nest::constant_step(int level) const {
  tree step = step_of(level);
  return tree_fits_shwi_p(step) ? std::optional(tree_to_shwi(step)) : std::nullopt;
}

void Nest::evaluate(const Copies& copies, Block& block) {
  block.add(copies.apply(OMP_FOR_PRE_BODY(construct_)));
  for (int level = 0; level < depth(); ++level) {
    tree test = TREE_VEC_ELT(OMP_FOR_COND(construct_), level);
    tree first = TREE_OPERAND(TREE_VEC_ELT(OMP_FOR_INIT(construct_), level), 1);
    tree limit = TREE_OPERAND(test, 1);
    const bool is_fixed = TREE_CODE(first) != TREE_VEC && TREE_CODE(limit) != TREE_VEC;
    tree type = TYPE_MAIN_VARIANT(TREE_TYPE(counter(level)));
    first = bound_of(copies.apply(first), type, block);
    limit = bound_of(copies.apply(limit), type, block);
    tree step = block.keep(copies.apply(step_of(level)));
    const bool is_placed = !lang_GNU_Fortran() && EXPR_HAS_LOCATION(test);
    levels_.push_back({copies.apply(counter(level)), TREE_CODE(test), first, limit, step,
                       is_fixed ? count_of(TREE_CODE(test), first, limit, step) : NULL_TREE,
                       is_placed && level > 0 ? EXPR_LOCATION(test) : block.location()});
  }
  prologue_ = restart_iterators(copies, block);
}

/// g++ counts the iterations over a class's iterator, and moves that by the distance from the
/// thread's previous iteration. From the start each time, it passes nothing between iterations.
tree Nest::restart_iterators(const Copies& copies, Block& block) const {
  Block steps(block.location());
  tree originals = OMP_FOR_ORIG_DECLS(construct_);
  for (int level = 0; originals != NULL_TREE && level < depth(); ++level) {
    tree parts = TREE_VEC_ELT(originals, level);
    if (parts == NULL_TREE || TREE_CODE(parts) != TREE_LIST || TREE_PURPOSE(parts) == NULL_TREE ||
        TREE_VALUE(parts) == NULL_TREE || !DECL_P(TREE_PURPOSE(parts)) ||
        !RECORD_OR_UNION_TYPE_P(TREE_TYPE(TREE_PURPOSE(parts))) ||
        TREE_ADDRESSABLE(TREE_TYPE(TREE_PURPOSE(parts))))
      continue;
    tree iterator = copies.apply(TREE_PURPOSE(parts));
    steps.assign(iterator, block.keep(iterator));
    steps.assign(copies.apply(TREE_VALUE(parts)), integer_zero_node);
  }
  return steps.is_empty() ? NULL_TREE : steps.finish();
}

tree Nest::total(int collapsed) const {
  tree product = constant(1);
  for (const Level& level : std::span(levels_).first(collapsed)) {
    if (level.count == NULL_TREE) return constant(0);
    product = fold_build2(MULT_EXPR, uint64_type_node, product, unshare_expr(level.count));
  }
  return product;
}

bool Nest::includes_limit() const {
  return levels_[0].test == LE_EXPR || levels_[0].test == GE_EXPR;
}

void Nest::divide(Index directive, bool is_round_robin, Block& block) {
  Level& outer = levels_[0];
  block.add(call("bounds", directive, {outer.first, outer.step, outer.limit}));
  outer.first = block.own(abi::Own::first, outer.first);
  if (!is_round_robin) outer.limit = block.own(abi::Own::limit, outer.limit);
  is_round_robin_ = is_round_robin;
}

tree Nest::build_level(int depth, tree body, Index directive) const {
  const Level& level = levels_[depth];
  const bool jumps = depth == 0 && is_round_robin_;
  Block whole(level.location);
  Block iteration(level.location);
  iteration.add(call("body", directive));
  tree step = level.step;
  if (jumps) {
    iteration.add(call("iterate", directive));
    step = whole.declare_own(abi::Own::stride, TREE_TYPE(step));
    iteration.assign(step, level.step);
  }
  if (depth + 1 == this->depth()) {
    iteration.add(prologue_);
    iteration.add(body);
  } else {
    iteration.add(build_level(depth + 1, body, directive));
  }

  whole.assign(level.counter, level.first);
  tree test = build2_loc(level.location, level.test, boolean_type_node, level.counter,
                         whole.keep(level.limit));
  tree increment = build2_loc(level.location, MODIFY_EXPR, TREE_TYPE(level.counter), level.counter,
                              advanced(level.counter, step));
  const auto loop = lang_GNU_Fortran() ? fortran_loop : c_loop;
  whole.add(loop(test, iteration.finish(), increment, level.location));
  return whole.finish();
}

}  // namespace tbda::plugin::directives
