#include "gcc-plugin/analysis/branch.h"

#include "gcc-plugin/analysis/values.h"

namespace tbda::plugin {

Comparison comparison_on(edge jump) {
  auto* test = as_a<gcond*>(last_statement(jump->src));
  Comparison found{gimple_cond_code(test), gimple_cond_lhs(test), gimple_cond_rhs(test)};
  bool holds = (jump->flags & EDGE_TRUE_VALUE) != 0;
  tree truth = found.left;
  bool is_true = found.code == NE_EXPR ? holds : !holds;
  const bool tests_truth =
      (found.code == NE_EXPR || found.code == EQ_EXPR) && integer_zerop(found.right);
  while (tests_truth && TREE_CODE(truth) == SSA_NAME) {
    gimple* definition = SSA_NAME_DEF_STMT(truth);
    if (gimple_call_internal_p(definition, IFN_BUILTIN_EXPECT) ||
        gimple_call_internal_p(definition, IFN_ANNOTATE)) {
      truth = gimple_call_arg(definition, 0);
      continue;
    }
    if (!is_gimple_assign(definition)) break;
    const tree_code code = gimple_assign_rhs_code(definition);
    if (TREE_CODE_CLASS(code) == tcc_comparison) {
      found = {code, gimple_assign_rhs1(definition), gimple_assign_rhs2(definition)};
      holds = is_true;
      break;
    }
    const bool negates = code == BIT_NOT_EXPR && TYPE_PRECISION(TREE_TYPE(truth)) == 1;
    if (code != SSA_NAME && !CONVERT_EXPR_CODE_P(code) && !negates) break;
    is_true ^= negates;
    truth = gimple_assign_rhs1(definition);
  }
  if (!holds) found.code = invert_tree_comparison(found.code, false);
  return found;
}

std::optional<Branch> Branch::of(gcond* condition) {
  Branch branch(condition);
  if (!branch.explore() || (branch.merge_ == nullptr) == (branch.store_ == nullptr)) return {};
  return branch;
}

std::vector<Branch::Choice> Branch::choices() const {
  std::vector<Choice> choices;
  for (std::vector<gphi*> pending{merge_}; !pending.empty();) {
    gphi* phi = pending.back();
    pending.pop_back();
    for (edge arrival : *gimple_bb(phi)->preds) {
      tree value = PHI_ARG_DEF_FROM_EDGE(phi, arrival);
      auto* inner =
          TREE_CODE(value) == SSA_NAME ? dyn_cast<gphi*>(SSA_NAME_DEF_STMT(value)) : nullptr;
      if (inner != nullptr && inside_.contains(gimple_bb(inner))) {
        pending.push_back(inner);
      } else {
        choices.emplace_back(phi, arrival);
      }
    }
  }
  return choices;
}

bool Branch::controls(edge arrival) const {
  return std::count(arrivals_.begin(), arrivals_.end(), arrival) > 0;
}

bool Branch::requires_outcome(edge jump, bool outcome) const {
  return jump == way(outcome) || requires_outcome(jump->src, outcome);
}

bool Branch::requires_outcome(basic_block block, bool outcome) const {
  basic_block side = way(outcome)->dest;
  return single_pred_p(side) && dominated_by_p(CDI_DOMINATORS, block, side);
}

bool Branch::explore() {
  // Else a long chain of conditions would take quadratic time.
  constexpr std::size_t max_blocks = 256;
  basic_block join = get_immediate_dominator(CDI_POST_DOMINATORS, start_);
  if (join == nullptr || join->loop_father != start_->loop_father) return false;
  for (std::vector<edge> pending{way(true), way(false)}; !pending.empty();) {
    edge jump = pending.back();
    pending.pop_back();
    basic_block block = jump->dest;
    if (block->loop_father != start_->loop_father || block->loop_father->header == block ||
        (jump->flags & EDGE_IRREDUCIBLE_LOOP) != 0) {
      return false;
    }
    if (block == join) {
      arrivals_.push_back(jump);
    } else if (inside_.insert(block).second) {
      if (EDGE_COUNT(block->succs) == 0 || inside_.size() > max_blocks) return false;
      for (gimple* statement : statements_of(block)) {
        if (!admit(statement)) return false;
      }
      for (edge next : *block->succs) pending.push_back(next);
    }
  }
  return find_merge(join);
}

bool Branch::admit(gimple* statement) {
  may_trap_ |= plugin::may_trap(statement);
  has_conditions_ |= is_a<gcond*>(statement);
  if (only_computes(statement) || gimple_clobber_p(statement)) return true;
  switch (gimple_code(statement)) {
    case GIMPLE_COND:
    case GIMPLE_PREDICT:
    case GIMPLE_NOP:
      return true;
    case GIMPLE_ASSIGN:
      return !gimple_has_volatile_ops(statement) && std::exchange(store_, statement) == nullptr;
    default:
      return false;
  }
}

bool Branch::find_merge(basic_block join) {
  for (gphi* phi : phis_of(join)) {
    const auto differs = [&](edge arrival) {
      return PHI_ARG_DEF_FROM_EDGE(phi, arrival) != PHI_ARG_DEF_FROM_EDGE(phi, arrivals_.front());
    };
    if (std::none_of(arrivals_.begin(), arrivals_.end(), differs)) continue;
    if (std::exchange(merge_, phi) != nullptr) return false;
  }
  return true;
}

edge Branch::way(bool outcome) const {
  edge if_true = nullptr;
  edge if_false = nullptr;
  extract_true_false_edges_from_block(start_, &if_true, &if_false);
  return outcome ? if_true : if_false;
}

}  // namespace tbda::plugin
