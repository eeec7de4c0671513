#include "gcc-plugin/analysis/evolution.h"

#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/analysis/types.h"
#include "gcc-plugin/analysis/walks.h"

// clang-format off
#pragma GCC visibility push(default)
#include <cfgexpand.h>
#include <tree-ssa-loop-niter.h>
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

bool can_step(tree type) { return is_integer_or_pointer(type) && TREE_CODE(type) != BOOLEAN_TYPE; }

/// The statement that starts the chain, or null.
gimple* start_of(const Recurrence& recurrence) {
  return recurrence.chain.empty() ? nullptr : SSA_NAME_DEF_STMT(recurrence.chain.back());
}

}  // namespace

bool Evolution::is_invariant(tree value) {
  if (TREE_CODE(value) == SSA_NAME) return is_invariant_name(value);
  if (is_gimple_min_invariant(value)) return true;
  if (TREE_CODE(value) == ADDR_EXPR) return has_invariant_address(TREE_OPERAND(value, 0));
  if (DECL_P(value) || REFERENCE_CLASS_P(value)) {
    return !TREE_THIS_VOLATILE(value) && has_invariant_address(value) && writers_of(value).empty();
  }
  if (UNARY_CLASS_P(value)) return is_invariant(TREE_OPERAND(value, 0));
  return (BINARY_CLASS_P(value) || COMPARISON_CLASS_P(value)) &&
         is_invariant(TREE_OPERAND(value, 0)) && is_invariant(TREE_OPERAND(value, 1));
}

bool Evolution::has_invariant_address(tree place) {
  return all_names_in(place, [&](tree name) { return is_invariant_name(name); });
}

bool Evolution::is_invariant_name(tree name) {
  if (rules_.is_for_code && SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name)) return false;
  gimple* definition = SSA_NAME_DEF_STMT(name);
  // By dominance, since GCC's loop lacks the blocks that only lead out of it.
  if (SSA_NAME_IS_DEFAULT_DEF(name) ||
      !dominated_by_p(CDI_DOMINATORS, gimple_bb(definition), loop_->header)) {
    return true;
  }
  if (!is_gimple_assign(definition)) return false;
  if (const auto known = invariance_.find(name); known != invariance_.end()) return known->second;
  const std::span operands(gimple_ops(definition) + 1, gimple_num_ops(definition) - 1);
  const bool holds =
      gimple_assign_load_p(definition)
          ? is_invariant_load(definition)
          : std::ranges::all_of(operands, [&](tree operand) { return is_invariant(operand); });
  return invariance_[name] = holds;
}

bool Evolution::is_invariant_load(gimple* load) {
  tree place = gimple_assign_rhs1(load);
  if (gimple_has_volatile_ops(load) || !has_invariant_address(place)) return false;
  const std::vector<gimple*> suspects = writers_of(place);
  if (suspects.empty()) return true;
  const auto is_excused = [&](gimple* writer) { return rules_.is_excused(writer, load); };
  if (!rules_.is_excused || !std::ranges::all_of(suspects, is_excused)) return false;
  excused_loads_.push_back(load);
  return true;
}

const std::vector<gimple*>& Evolution::writers() {
  if (!writers_) {
    writers_ = statements_of_loop(loop_);
    std::erase_if(*writers_, [](gimple* statement) { return gimple_vdef(statement) == NULL_TREE; });
  }
  return *writers_;
}

std::vector<gimple*> Evolution::writers_of(tree place) {
  std::vector<gimple*> found;
  if (TREE_CODE(get_base_address(place)) == SSA_NAME) return found;
  std::ranges::copy_if(writers(), std::back_inserter(found), [&](gimple* writer) {
    return stmt_may_clobber_ref_p(writer, place, rules_.uses_types);
  });
  return found;
}

std::optional<Recurrence> Evolution::recurrence_of(gphi* phi) {
  if (gimple_bb(phi) != loop_->header) return std::nullopt;
  Recurrence recurrence = walk_back(PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop_)));
  if (start_of(recurrence) != phi) return std::nullopt;
  return recurrence;
}

std::optional<Recurrence> Evolution::recurrence_of_store(gimple* store) {
  if (!gimple_assign_single_p(store) || !gimple_store_p(store) || gimple_has_volatile_ops(store) ||
      gimple_bb(store)->loop_father != loop_ ||
      !dominated_by_p(CDI_DOMINATORS, loop_->latch, gimple_bb(store)) ||
      !has_invariant_address(gimple_assign_lhs(store))) {
    return std::nullopt;
  }
  Recurrence recurrence = walk_back(gimple_assign_rhs1(store));
  gimple* load = start_of(recurrence);
  if (load == nullptr || !gimple_assign_load_p(load) ||
      !is_same_place(gimple_assign_rhs1(load), gimple_assign_lhs(store))) {
    return std::nullopt;
  }
  return recurrence;
}

/// The chain ends with the first name that is no step. A narrower type would lose a part of the
/// value, so the chain stops short of it.
Recurrence Evolution::walk_back(tree value) {
  tree type = TREE_TYPE(value);
  if (!can_step(type)) return {};
  Recurrence recurrence{{},
                        is_countable_type(type) ? word(0) : build_zero_cst(unsigned_type_for(type)),
                        is_countable_type(type)};
  while (value != NULL_TREE && TREE_CODE(value) == SSA_NAME && is_defined_in(loop_, value) &&
         can_step(TREE_TYPE(value)) && TYPE_PRECISION(TREE_TYPE(value)) >= TYPE_PRECISION(type)) {
    recurrence.chain.push_back(value);
    gimple* definition = SSA_NAME_DEF_STMT(value);
    value = is_gimple_assign(definition) ? step_back(definition, recurrence) : NULL_TREE;
  }
  return recurrence;
}

/// The operand that an assignment copies, converts or adds an invariant to, or null.
tree Evolution::step_back(gimple* assignment, Recurrence& recurrence) {
  const tree_code code = gimple_assign_rhs_code(assignment);
  tree type = TREE_TYPE(gimple_assign_lhs(assignment));
  tree operand = gimple_assign_rhs1(assignment);
  if (code == SSA_NAME || code == PAREN_EXPR || CONVERT_EXPR_CODE_P(code)) {
    recurrence.is_exact &= keeps_word(TREE_TYPE(operand), type);
    return operand;
  }
  if (code != PLUS_EXPR && code != POINTER_PLUS_EXPR && code != MINUS_EXPR) return NULL_TREE;
  tree amount = gimple_assign_rhs2(assignment);
  if (code == PLUS_EXPR && !is_invariant(amount)) std::swap(operand, amount);
  if (!is_invariant(amount)) return NULL_TREE;
  tree step_type = TREE_TYPE(recurrence.step);
  recurrence.step = fold_build2(code == MINUS_EXPR ? MINUS_EXPR : PLUS_EXPR, step_type,
                                recurrence.step, converted(amount, step_type));
  recurrence.is_exact &= computes_as_word(type);
  return operand;
}

/// The step of a variable whose type could wrap, where the loop's test prevents that. Else null.
tree Evolution::guarded_step(gphi* phi) const {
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

tree Evolution::step_at_entry(gphi* phi) {
  std::optional<Recurrence> recurrence = recurrence_of(phi);
  const auto is_at_hand = [&](tree name) { return !is_defined_in(loop_, name); };
  if (recurrence && all_names_in(recurrence->step, is_at_hand)) return recurrence->step;
  affine_iv induction{};
  const bool is_known =
      scev_initialized_p() && simple_iv(loop_, loop_, gimple_phi_result(phi), &induction, true);
  return is_known ? induction.step : NULL_TREE;
}

std::optional<Affine> Evolution::affine(tree value, Viewpoint viewpoint) {
  viewpoint_ = viewpoint;
  budget_ = most_operations;
  return affine_operation(value);
}

std::optional<Affine> Evolution::affine_operation(tree operation) {
  tree type = TREE_TYPE(operation);
  if (--budget_ <= 0 || !is_countable_type(type)) return std::nullopt;
  if (is_invariant(operation)) return Affine{as_word(operation), word(0)};

  const tree_code code = TREE_CODE(operation);
  if (code == SSA_NAME) return affine_name(operation);
  if (!EXPR_P(operation)) return std::nullopt;
  tree operand = TREE_OPERAND(operation, 0);
  if (code == ADDR_EXPR) return affine_address(operand);
  if (CONVERT_EXPR_CODE_P(code) || code == PAREN_EXPR) {
    return keeps_word(TREE_TYPE(operand), type) ? affine_operation(operand) : std::nullopt;
  }

  const bool is_sum = code == PLUS_EXPR || code == POINTER_PLUS_EXPR || code == MINUS_EXPR;
  if (!computes_as_word(type) || !(is_sum || code == MULT_EXPR || code == NEGATE_EXPR)) {
    return std::nullopt;
  }
  std::optional<Affine> left = affine_operation(operand);
  std::optional<Affine> right = code == NEGATE_EXPR ? Affine{word(-1), word(0)}
                                                    : affine_operation(TREE_OPERAND(operation, 1));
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

std::optional<Affine> Evolution::affine_name(tree name) {
  gimple* definition = SSA_NAME_DEF_STMT(name);
  if (rules_.is_for_code && SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name)) return std::nullopt;
  if (auto* phi = dyn_cast<gphi*>(definition)) return affine_phi(phi);
  if (!is_gimple_assign(definition)) return std::nullopt;
  if (gimple_assign_load_p(definition)) return affine_load(definition);
  return affine_operation(gimple_assign_rhs_to_tree(definition));
}

std::optional<Affine> Evolution::affine_address(tree place) {
  const InnerReference inner = inner_reference(place);
  tree address = word(inner.first_byte);
  if (TREE_CODE(inner.base) == MEM_REF) {
    address = combine(PLUS_EXPR, address, as_word(TREE_OPERAND(inner.base, 1)));
    address = combine(PLUS_EXPR, address, as_word(TREE_OPERAND(inner.base, 0)));
  } else if (DECL_P(inner.base)) {
    address = combine(PLUS_EXPR, address, as_word(build_fold_addr_expr(inner.base)));
  } else {
    return std::nullopt;
  }
  if (inner.offset != NULL_TREE) address = combine(PLUS_EXPR, address, as_word(inner.offset));
  return affine_operation(address);
}

std::optional<Affine> Evolution::affine_phi(gphi* phi) {
  const std::optional<Recurrence> recurrence = recurrence_of(phi);
  if (!recurrence) return std::nullopt;
  tree first = PHI_ARG_DEF_FROM_EDGE(phi, loop_preheader_edge(loop_));
  tree step = recurrence->is_exact ? recurrence->step : guarded_step(phi);
  if (step == NULL_TREE || !is_invariant(first)) return std::nullopt;
  return Affine{as_word(first), step};
}

/// A counter in memory, which nothing but its step may write.
std::optional<Affine> Evolution::affine_load(gimple* load) {
  tree place = gimple_assign_rhs1(load);
  if (gimple_has_volatile_ops(load) || !has_invariant_address(place)) return std::nullopt;
  const std::vector<gimple*> stores = writers_of(place);
  if (stores.size() != 1) return std::nullopt;
  gimple* store = stores.front();
  const std::optional<Recurrence> recurrence = recurrence_of_store(store);
  const auto has_its_type = [&](tree other) {
    return types_compatible_p(TREE_TYPE(other), TREE_TYPE(place));
  };
  if (!recurrence || !recurrence->is_exact || !is_same_place(gimple_assign_lhs(store), place) ||
      !has_its_type(gimple_assign_lhs(store)) || !has_its_type(recurrence->chain.back())) {
    return std::nullopt;
  }

  const bool has_stepped_again = dominated_by_p(CDI_DOMINATORS, viewpoint_.block, gimple_bb(store));
  const int lead = (has_stepped_again ? 1 : 0) - (stmt_dominates_stmt_p(store, load) ? 1 : 0);
  tree steps = combine(PLUS_EXPR, viewpoint_.completed, word(lead));
  return Affine{combine(MINUS_EXPR, as_word(place), combine(MULT_EXPR, steps, recurrence->step)),
                recurrence->step};
}

tree advanced(tree start, tree step, tree count) {
  tree type = TREE_TYPE(start);
  tree wrapping = POINTER_TYPE_P(type) ? sizetype : unsigned_type_for(type);
  tree distance =
      fold_build2(MULT_EXPR, wrapping, fold_convert(wrapping, step), fold_convert(wrapping, count));
  if (POINTER_TYPE_P(type)) return fold_build_pointer_plus(start, distance);
  return fold_convert(type,
                      fold_build2(PLUS_EXPR, wrapping, fold_convert(wrapping, start), distance));
}

}  // namespace tbda::plugin
