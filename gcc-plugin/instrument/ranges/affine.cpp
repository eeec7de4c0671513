#include "gcc-plugin/instrument/ranges/affine.h"

#include "gcc-plugin/analysis/inductions.h"
#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/instrument/emitter.h"

// clang-format off
#pragma GCC visibility push(default)
#include <cfgexpand.h>
#pragma GCC visibility pop
// clang-format on

namespace tbda::plugin {
namespace {

// Bounds the search through definitions, which can branch at every step.
constexpr int most_operations = 200;

tree as_word(tree value) { return converted(value, uint64_type_node); }

tree combine(tree_code code, tree first, tree second) {
  return fold_build2(code, uint64_type_node, first, second);
}

/// For two statements that every iteration runs.
bool comes_before(gimple* first, gimple* second) {
  if (gimple_bb(first) != gimple_bb(second)) {
    return dominated_by_p(CDI_DOMINATORS, gimple_bb(second), gimple_bb(first));
  }
  const std::vector<gimple*> statements = statements_of(gimple_bb(first));
  return std::ranges::find(statements, first) < std::ranges::find(statements, second);
}

}  // namespace

AffineValues::AffineValues(class loop* loop, std::span<const basic_block> blocks, tree completed,
                           basic_block last)
    : loop_(loop), completed_(completed), last_(last) {
  for (basic_block block : blocks) {
    for (gimple* statement : statements_of(block)) {
      if (gimple_vdef(statement) != NULL_TREE && !event_head(statement)) {
        writers_.push_back(statement);
      }
    }
  }
}

bool AffineValues::is_in_loop(tree name) const {
  return !SSA_NAME_IS_DEFAULT_DEF(name) &&
         flow_bb_inside_loop_p(loop_, gimple_bb(SSA_NAME_DEF_STMT(name)));
}

bool AffineValues::is_invariant(tree expression) {
  return all_names_in(expression, [&](tree name) { return is_invariant_name(name); });
}

bool AffineValues::is_invariant_name(tree name) {
  // The life of a name on an abnormal edge must not grow.
  if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name)) return false;
  if (!is_in_loop(name)) return true;
  if (invariance_.contains(name)) return invariance_[name];
  gimple* definition = SSA_NAME_DEF_STMT(name);
  const bool holds =
      is_gimple_assign(definition) && !gimple_has_volatile_ops(definition) &&
      is_invariant(gimple_assign_rhs_to_tree(definition)) &&
      (!gimple_assign_load_p(definition) || writers_of(gimple_assign_rhs1(definition)).empty());
  return invariance_[name] = holds;
}

std::vector<gimple*> AffineValues::writers_of(tree place) const {
  std::vector<gimple*> writers;
  std::ranges::copy_if(writers_, std::back_inserter(writers),
                       [&](gimple* writer) { return stmt_may_clobber_ref_p(writer, place); });
  return writers;
}

std::optional<Affine> AffineValues::of(tree value) {
  budget_ = most_operations;
  return of_operation(value);
}

std::optional<Affine> AffineValues::of_operation(tree operation) {
  tree type = TREE_TYPE(operation);
  if (--budget_ <= 0 || !is_countable_type(type)) return std::nullopt;
  if (is_invariant(operation)) return Affine{as_word(operation), word(0)};

  const tree_code code = TREE_CODE(operation);
  if (code == SSA_NAME) return of_name(operation);
  if (!EXPR_P(operation)) return std::nullopt;
  tree operand = TREE_OPERAND(operation, 0);
  if (code == ADDR_EXPR) return of_address(operand);
  if (CONVERT_EXPR_CODE_P(code) || code == PAREN_EXPR) {
    return keeps_word(TREE_TYPE(operand), type) ? of_operation(operand) : std::nullopt;
  }

  const bool is_sum = code == PLUS_EXPR || code == POINTER_PLUS_EXPR || code == MINUS_EXPR;
  if (!computes_as_word(type) || !(is_sum || code == MULT_EXPR || code == NEGATE_EXPR)) {
    return std::nullopt;
  }
  std::optional<Affine> left = of_operation(operand);
  std::optional<Affine> right =
      code == NEGATE_EXPR ? Affine{word(-1), word(0)} : of_operation(TREE_OPERAND(operation, 1));
  if (!left || !right) return std::nullopt;
  if (is_sum) {
    const tree_code sign = code == MINUS_EXPR ? MINUS_EXPR : PLUS_EXPR;
    return Affine{combine(sign, left->first, right->first), combine(sign, left->step, right->step)};
  }
  if (!integer_zerop(right->step)) std::swap(left, right);
  if (!integer_zerop(right->step)) return std::nullopt;
  return Affine{combine(MULT_EXPR, left->first, right->first),
                combine(MULT_EXPR, left->step, right->first)};
}

std::optional<Affine> AffineValues::of_name(tree name) {
  gimple* definition = SSA_NAME_DEF_STMT(name);
  if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name)) return std::nullopt;
  if (auto* phi = dyn_cast<gphi*>(definition)) return of_phi(phi);
  if (!is_gimple_assign(definition)) return std::nullopt;
  if (gimple_assign_load_p(definition)) return of_load(definition);
  return of_operation(gimple_assign_rhs_to_tree(definition));
}

std::optional<Affine> AffineValues::of_address(tree place) {
  poly_int64 bit_size;
  poly_int64 bit_position;
  tree offset = NULL_TREE;
  machine_mode mode{};
  int is_unsigned = 0;
  int is_reversed = 0;
  int is_volatile = 0;
  tree base = get_inner_reference(place, &bit_size, &bit_position, &offset, &mode, &is_unsigned,
                                  &is_reversed, &is_volatile);
  tree address = word(bits_to_bytes_round_down(bit_position).to_constant());
  if (TREE_CODE(base) == MEM_REF) {
    address = combine(PLUS_EXPR, address, as_word(TREE_OPERAND(base, 1)));
    address = combine(PLUS_EXPR, address, as_word(TREE_OPERAND(base, 0)));
  } else if (DECL_P(base)) {
    address = combine(PLUS_EXPR, address, as_word(build_fold_addr_expr(base)));
  } else {
    return std::nullopt;
  }
  if (offset != NULL_TREE) address = combine(PLUS_EXPR, address, as_word(offset));
  return of_operation(address);
}

/// Follows `value` back through copies and invariant steps, and returns their sum.
tree AffineValues::step_since(tree& value) {
  tree step = word(0);
  while (TREE_CODE(value) == SSA_NAME && is_in_loop(value) &&
         is_gimple_assign(SSA_NAME_DEF_STMT(value))) {
    gimple* definition = SSA_NAME_DEF_STMT(value);
    const tree_code code = gimple_assign_rhs_code(definition);
    tree first = gimple_assign_rhs1(definition);
    tree second = gimple_assign_rhs2(definition);
    if (code == SSA_NAME || CONVERT_EXPR_CODE_P(code)) {
      if (!keeps_word(TREE_TYPE(first), TREE_TYPE(value))) break;
    } else if (code == PLUS_EXPR || code == POINTER_PLUS_EXPR || code == MINUS_EXPR) {
      if (code == PLUS_EXPR && is_invariant(first)) std::swap(first, second);
      if (!computes_as_word(TREE_TYPE(value)) || !is_invariant(second)) break;
      step = combine(code == MINUS_EXPR ? MINUS_EXPR : PLUS_EXPR, step, as_word(second));
    } else {
      break;
    }
    value = first;
  }
  return step;
}

/// The step of a variable whose type could wrap, where the loop's test prevents that. Else null.
tree AffineValues::guarded_step(gphi* phi) const {
  tree variable = gimple_phi_result(phi);
  tree next = PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop_));
  auto* test = safe_dyn_cast<gcond*>(last_statement(loop_->header));
  if (test == nullptr || TREE_CODE(next) != SSA_NAME) return NULL_TREE;
  gimple* stepping = SSA_NAME_DEF_STMT(next);
  if (!is_gimple_assign(stepping) || gimple_assign_rhs_code(stepping) != PLUS_EXPR ||
      gimple_assign_rhs1(stepping) != variable || gimple_bb(stepping) == loop_->header) {
    return NULL_TREE;
  }

  edge if_true = nullptr;
  edge if_false = nullptr;
  extract_true_false_edges_from_block(loop_->header, &if_true, &if_false);
  if (!loop_exit_edge_p(loop_, if_false)) return NULL_TREE;
  tree_code holds = gimple_cond_code(test);
  if (gimple_cond_rhs(test) == variable) {
    holds = swap_tree_comparison(holds);
  } else if (gimple_cond_lhs(test) != variable) {
    return NULL_TREE;
  }
  tree amount = gimple_assign_rhs2(stepping);
  if (holds == LT_EXPR && integer_onep(amount)) return word(1);
  return holds == GT_EXPR && integer_all_onesp(amount) ? word(-1) : NULL_TREE;
}

std::optional<Affine> AffineValues::of_phi(gphi* phi) {
  if (gimple_bb(phi) != loop_->header) return std::nullopt;
  tree first = PHI_ARG_DEF_FROM_EDGE(phi, loop_preheader_edge(loop_));
  tree value = PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop_));
  tree step = step_since(value);
  if (value != gimple_phi_result(phi)) step = guarded_step(phi);
  if (step == NULL_TREE || !is_invariant(first)) return std::nullopt;
  return Affine{as_word(first), step};
}

/// An induction variable in memory. Its first value follows from the one that the loop leaves.
std::optional<Affine> AffineValues::of_load(gimple* load) {
  tree place = gimple_assign_rhs1(load);
  if (gimple_has_volatile_ops(load) || !is_invariant(place)) return std::nullopt;
  const std::vector<gimple*> writers = writers_of(place);
  if (writers.size() != 1) return std::nullopt;
  gimple* store = writers[0];
  const auto is_variable = [&](tree other) {
    return is_same_place(other, place) && types_compatible_p(TREE_TYPE(other), TREE_TYPE(place));
  };
  if (!gimple_assign_single_p(store) || !is_variable(gimple_assign_lhs(store)) ||
      !dominated_by_p(CDI_DOMINATORS, loop_->latch, gimple_bb(store))) {
    return std::nullopt;
  }

  tree value = gimple_assign_rhs1(store);
  tree step = step_since(value);
  if (TREE_CODE(value) != SSA_NAME || !is_in_loop(value)) return std::nullopt;
  gimple* origin = SSA_NAME_DEF_STMT(value);
  if (!gimple_assign_load_p(origin) || !is_variable(gimple_assign_rhs1(origin))) {
    return std::nullopt;
  }

  const bool has_stepped_again = dominated_by_p(CDI_DOMINATORS, last_, gimple_bb(store));
  const int lead = (has_stepped_again ? 1 : 0) - (comes_before(store, load) ? 1 : 0);
  tree steps = combine(PLUS_EXPR, completed_, word(lead));
  return Affine{combine(MINUS_EXPR, as_word(place), combine(MULT_EXPR, steps, step)), step};
}

tree AffineValues::recomputed(tree expression, gimple_seq* statements) {
  expression = unshare_expr(expression);
  all_names_in(expression, [&](tree& name) {
    if (name == completed_ || !is_in_loop(name)) return true;
    if (!copies_.contains(name)) {
      tree value = recomputed(gimple_assign_rhs_to_tree(SSA_NAME_DEF_STMT(name)), statements);
      // A name, so that it may stand wherever the original does.
      copies_[name] = make_ssa_name(TREE_TYPE(name));
      gimple_seq_add_stmt_without_update(
          statements, gimple_build_assign(copies_[name], evaluate(value, statements)));
    }
    name = copies_[name];
    return true;
  });
  return expression;
}

}  // namespace tbda::plugin
