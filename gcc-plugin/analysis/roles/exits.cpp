#include "gcc-plugin/analysis/roles/exits.h"

#include "gcc-plugin/analysis/branch.h"
#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/analysis/variables.h"

namespace tbda::plugin {
namespace {

/// What a value may be made of.
struct Ingredients {
  bool has_inductions = false;
  // Loads and calls that only the run can show to give the same result each time. If a test at the
  // top gets another result, an earlier iteration wrote it, which is a carried dependence.
  bool trusts_run = false;

  Ingredients fixed() const { return {false, trusts_run}; }
};

/// A jump that ends the program, or an exception, is no way out that the source shows.
bool is_plain_exit(edge jump) {
  return (jump->flags & EDGE_COMPLEX) == 0 && EDGE_COUNT(jump->dest->succs) > 0;
}

class Exits {
 public:
  Exits(const LoopTree& loops, const Inductions& inductions, Index loop,
        const std::vector<basic_block>& blocks)
      : loops_(loops),
        inductions_(inductions),
        loop_(loop),
        natural_(loops[loop].natural),
        blocks_(blocks) {
    for (const Induction& induction : inductions.all()) {
      if (induction.loop == loop) own_.push_back(&induction);
    }
  }

  void note(format::LoopShape& shape) const {
    std::vector<gimple*> tests;
    shape.has_counted_test = shape.has_counted_breaks = true;
    const bool trusts_run = head_only_reads();
    for (basic_block block : blocks_) {
      gimple* last = last_statement(block);
      const Phase phase = loops_.lifted(loops_.position(block), loop_).phase;
      const bool decides = last != nullptr && (is_a<gcond*>(last) || is_a<gswitch*>(last));
      // Where only GCC's loop shows it, the test is whatever decides to repeat.
      const bool is_test = loops_[loop_].is_marked ? phase != Phase::body : repeats(block);
      if (decides && is_test) {
        tests.push_back(last);
        shape.has_counted_test &= has_operands_of(last, {true, trusts_run && phase == Phase::head});
      } else if (leaves(block)) {
        shape.has_breaks = true;
        shape.has_counted_breaks &= decides && runs_always(block) && has_operands_of(last, {true});
      }
    }
    if (loops_[loop_].form != format::LoopForm::for_loop) return;
    if (lang_GNU_Fortran() || !loops_[loop_].is_marked) {
      shape.is_classical = shape.is_canonical = true;
    } else if (shape.has_counted_test && !tests.empty()) {
      note_header(tests, shape);
    }
  }

 private:
  bool repeats(basic_block block) const { return find_edge(block, natural_->latch) != nullptr; }

  bool leaves(basic_block block) const {
    if (!flow_bb_inside_loop_p(natural_, block)) return false;
    return std::any_of(block->succs->begin(), block->succs->end(), [&](edge jump) {
      return loop_exit_edge_p(natural_, jump) && is_plain_exit(jump);
    });
  }

  bool runs_always(basic_block block) const {
    return block->loop_father == natural_ && dominated_by_p(CDI_DOMINATORS, natural_->latch, block);
  }

  bool is_in_head(basic_block block) const {
    return loops_.position(block) == Position{loop_, Phase::head};
  }

  /// Otherwise the test could read what its own iteration wrote, which no carried edge would show.
  bool head_only_reads() const {
    for (basic_block block : blocks_) {
      if (!is_in_head(block)) continue;
      for (gimple* statement : statements_of(block)) {
        const bool writes = gimple_vdef(statement) != NULL_TREE && !gimple_clobber_p(statement);
        if (writes && !inductions_.is_memory_step(statement) && !only_computes(statement) &&
            !has_operands_of(statement, {false, true})) {
          return false;
        }
      }
    }
    return true;
  }

  const Induction* induction_at(tree operand) const {
    const auto found = std::find_if(own_.begin(), own_.end(), [&](const Induction* induction) {
      return is_same_memory(induction->variable, operand);
    });
    return found != own_.end() ? *found : nullptr;
  }

  bool has_operands_of(gimple* statement, Ingredients allowed) const {
    if (gimple_assign_load_p(statement)) {
      tree place = gimple_assign_rhs1(statement);
      if (induction_at(place) != nullptr) return allowed.has_inductions;
      if (!allowed.trusts_run) return is_invariant(place, loops_, loop_);
      allowed = allowed.fixed();
    } else if (is_gimple_call(statement) && !only_computes(statement)) {
      // A callee can read an induction variable in memory without a dependence.
      const auto is_in_memory = [](const Induction* induction) {
        return TREE_CODE(induction->variable) != SSA_NAME;
      };
      if (!allowed.trusts_run || std::any_of(own_.begin(), own_.end(), is_in_memory)) return false;
      allowed = allowed.fixed();
    }
    const std::vector<tree> names = operand_names(statement, SSA_OP_USE);
    return std::all_of(names.begin(), names.end(),
                       [&](tree name) { return is_made_of(name, allowed); });
  }

  bool is_made_of(tree value, Ingredients allowed) const {
    if (TREE_CODE(value) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(value)) return true;
    const auto [answer, is_new] =
        answers_.try_emplace({value, allowed.has_inductions, allowed.trusts_run}, false);
    if (is_new) answer->second = is_defined_by(value, allowed);
    return answer->second;
  }

  bool is_defined_by(tree value, Ingredients allowed) const {
    gimple* definition = SSA_NAME_DEF_STMT(value);
    basic_block block = gimple_bb(definition);
    if (!loops_.contains(loop_, block)) return true;
    if (gimple_code(definition) == GIMPLE_ASM) return false;
    auto* phi = dyn_cast<gphi*>(definition);
    if (phi == nullptr) return has_operands_of(definition, allowed);
    if (block == natural_->header) return allowed.has_inductions && induction_at(value) != nullptr;
    if (!is_in_head(block)) return false;
    // A choice within the test, as in `i < min(m, n)`.
    for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i) {
      if (!is_made_of(gimple_phi_arg_def(phi, i), allowed)) return false;
    }
    return has_operands_of(last_statement(get_immediate_dominator(CDI_DOMINATORS, block)), allowed);
  }

  /// The induction variable that the value is, but for conversions.
  const Induction* as_induction(tree value) const {
    for (;;) {
      value = origin_of({value}).operand;
      if (TREE_CODE(value) != SSA_NAME || !gimple_assign_cast_p(SSA_NAME_DEF_STMT(value))) break;
      value = gimple_assign_rhs1(SSA_NAME_DEF_STMT(value));
    }
    return induction_at(value);
  }

  void note_header(const std::vector<gimple*>& tests, format::LoopShape& shape) const {
    std::vector<gimple*> varying;
    std::copy_if(tests.begin(), tests.end(), std::back_inserter(varying), [&](gimple* test) {
      return !has_operands_of(test, {false, true});
    });
    const Induction* control = varying.size() == 1 ? compared_with_bound(varying.front()) : nullptr;
    // A range-based `for` has a control variable without a name.
    const bool is_range = control != nullptr && control->name.empty();
    shape.is_classical = is_range || (!varying.empty() && header_controls_one_variable());
    const auto ends_loop = [&](gimple* test) { return leaves(gimple_bb(test)); };
    shape.is_canonical = shape.is_classical && control != nullptr &&
                         std::count_if(tests.begin(), tests.end(), ends_loop) == 1;
  }

  const Induction* compared_with_bound(gimple* test) const {
    if (!is_a<gcond*>(test)) return nullptr;
    auto [code, left, right] = comparison_on(EDGE_SUCC(gimple_bb(test), 0));
    if (is_made_of(left, {false, true})) std::swap(left, right);
    return is_made_of(right, {false, true}) ? as_induction(left) : nullptr;
  }

  bool header_controls_one_variable() const;

  const LoopTree& loops_;
  const Inductions& inductions_;
  Index loop_;
  class loop* natural_;
  const std::vector<basic_block>& blocks_;
  std::vector<const Induction*> own_;
  mutable std::map<std::tuple<tree, bool, bool>, bool> answers_;  // of `is_made_of`
};

using Column = std::pair<int, int>;  // with its line

Column column_of(const expanded_location& at) { return {at.line, at.column}; }

/// The variable of the source that the statement assigns, or nothing.
std::string assigned_variable(gimple* statement) {
  tree target = gimple_clobber_p(statement) ? NULL_TREE : gimple_get_lhs(statement);
  if (target == NULL_TREE) return "";
  if (TREE_CODE(target) == SSA_NAME) return register_variable(target);
  return is_users_variable(DECL_P(target) ? target : NULL_TREE) ? root_variable(target) : "";
}

/// GIMPLE has no headers, but their text lies between the keyword and the body's first statement.
bool Exits::header_controls_one_variable() const {
  const Column keyword = column_of(expand_location(loops_[loop_].location));
  Column body{INT_MAX, 0};
  std::vector<gimple*> statements;
  for (basic_block block : blocks_) {
    for (gimple* statement : statements_of(block)) {
      statements.push_back(statement);
      const Column at = column_of(written_at(statement));
      const bool starts_body = !is_in_head(block) && single_pred_p(block) &&
                               is_in_head(single_pred(block)) && at >= keyword;
      if (starts_body && body.first == INT_MAX) body = at;
    }
  }
  const auto assigned_in_header = [&](const std::vector<gimple*>& among) {
    std::vector<std::string> names;
    for (gimple* statement : among) {
      const Column at = column_of(written_at(statement));
      const std::string name = assigned_variable(statement);
      if (!name.empty() && at >= keyword && at <= body) names.push_back(name);
    }
    return names;
  };

  std::vector<gimple*> before;
  for (basic_block block = loop_preheader_edge(natural_)->src;; block = single_pred(block)) {
    for (gimple* statement : statements_of(block)) before.push_back(statement);
    if (!single_pred_p(block) || single_pred(block)->index == ENTRY_BLOCK) break;
  }
  const std::vector<std::string> set = assigned_in_header(before);
  if (set.empty() || std::count(set.begin(), set.end(), set.front()) != std::ssize(set))
    return false;

  const auto is_it = [&](const Induction* induction) { return induction->name == set.front(); };
  std::erase_if(statements,
                [&](gimple* statement) { return assigned_variable(statement) != set.front(); });
  return std::any_of(own_.begin(), own_.end(), is_it) && statements.size() == 1 &&
         assigned_in_header(statements).size() == 1;
}

}  // namespace

void note_exits(const LoopTree& loops, const Inductions& inductions, Index loop,
                const std::vector<basic_block>& blocks, format::LoopShape& shape) {
  const class loop* natural = loops[loop].natural;
  if (natural == nullptr || natural->latch == nullptr) {
    shape.has_breaks = true;
  } else {
    Exits(loops, inductions, loop, blocks).note(shape);
  }
}

}  // namespace tbda::plugin
