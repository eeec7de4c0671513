#include "gcc-plugin/analysis/inductions.h"

#include "gcc-plugin/analysis/variables.h"

namespace tbda::plugin {
namespace {

bool is_countable(tree value) {
  tree type = TREE_TYPE(value);
  return POINTER_TYPE_P(type) || (INTEGRAL_TYPE_P(type) && TREE_CODE(type) != BOOLEAN_TYPE);
}

/// The statements of the loop, inner loops included, that may write memory and then iterate again.
std::vector<gimple*> writers_in(class loop* natural) {
  std::vector<gimple*> writers;
  const std::unique_ptr<basic_block, decltype(&free)> blocks(get_loop_body(natural), free);
  for (basic_block block : std::span(blocks.get(), natural->num_nodes)) {
    for (gimple* statement : statements_of(block)) {
      if (gimple_vdef(statement) != NULL_TREE) writers.push_back(statement);
    }
  }
  return writers;
}

class InvarianceTest {
 public:
  /// Whether a writer that may change a place is so unlikely to that the run can be left to tell.
  using Excuse = std::function<bool(gimple* writer, tree place)>;

  InvarianceTest(const LoopTree& loops, Index loop, Excuse excuse = {})
      : loops_(loops), loop_(loop), excuse_(std::move(excuse)) {}

  /// The loads that have passed only with an excuse.
  const std::vector<gimple*>& excused() const { return excused_; }

  bool holds(tree value) const {
    if (is_gimple_min_invariant(value)) return true;
    if (TREE_CODE(value) == SSA_NAME) return holds_for_register(value);
    if (TREE_CODE(value) == ADDR_EXPR) return holds_for_address(TREE_OPERAND(value, 0));
    if (!DECL_P(value) && !REFERENCE_CLASS_P(value)) return false;
    if (TREE_THIS_VOLATILE(value) || !holds_for_address(value)) return false;
    if (TREE_CODE(get_base_address(value)) == SSA_NAME) return true;
    if (loops_[loop_].natural == nullptr) return false;
    const std::vector<gimple*> writers = writers_in(loops_[loop_].natural);
    return std::none_of(writers.begin(), writers.end(), [&](gimple* writer) {
      return stmt_may_clobber_ref_p(writer, value, false);
    });
  }

  bool holds_for_address(tree place) const {
    for (; handled_component_p(place); place = TREE_OPERAND(place, 0)) {
      for (int i = 1; i < TREE_OPERAND_LENGTH(place); ++i) {
        tree operand = TREE_OPERAND(place, i);
        if (operand != NULL_TREE && TREE_CODE(operand) == SSA_NAME && !holds(operand)) {
          return false;
        }
      }
    }
    if (TREE_CODE(place) == MEM_REF) return holds(TREE_OPERAND(place, 0));
    return TREE_CODE(place) != SSA_NAME || holds(place);
  }

 private:
  bool holds_for_register(tree name) const {
    gimple* definition = SSA_NAME_DEF_STMT(name);
    if (SSA_NAME_IS_DEFAULT_DEF(name) || !loops_.contains(loop_, gimple_bb(definition)))
      return true;
    if (!is_gimple_assign(definition)) return false;
    if (const auto known = answers_.find(name); known != answers_.end()) return known->second;
    const std::span operands(gimple_ops(definition), gimple_num_ops(definition));
    return answers_[name] = is_excused(definition) ||
                            std::ranges::all_of(operands.subspan(1),
                                                [&](tree operand) { return holds(operand); });
  }

  bool is_excused(gimple* load) const {
    if (!excuse_ || !gimple_assign_load_p(load) || loops_.loop_of(load) != loop_) return false;
    tree place = gimple_assign_rhs1(load);
    const auto changes_it = [&](gimple* writer) {
      return stmt_may_clobber_ref_p(writer, place, false) && !excuse_(writer, place);
    };
    if (TREE_THIS_VOLATILE(place) || !holds_for_address(place) || holds(place) ||
        std::ranges::any_of(writers_in(loops_[loop_].natural), changes_it)) {
      return false;
    }
    excused_.push_back(load);
    return true;
  }

  const LoopTree& loops_;
  Index loop_;
  Excuse excuse_;
  mutable std::vector<gimple*> excused_;
  mutable std::unordered_map<tree, bool> answers_;  // since definitions share their operands
};

/// The operand that an assignment copies, converts or adds an invariant to, or null.
tree stepped_operand(gimple* assignment, const InvarianceTest& invariance) {
  tree first = gimple_assign_rhs1(assignment);
  tree second = gimple_assign_rhs2(assignment);
  switch (gimple_assign_rhs_code(assignment)) {
    case SSA_NAME:
    case PAREN_EXPR:
    CASE_CONVERT:
      return first;
    case PLUS_EXPR:
      if (invariance.holds(second)) return first;
      return invariance.holds(first) ? second : NULL_TREE;
    case POINTER_PLUS_EXPR:
    case MINUS_EXPR:
      return invariance.holds(second) ? first : NULL_TREE;
    default:
      return NULL_TREE;
  }
}

/// `value` and the values that it is stepped from directly in the loop, latest first. The last one
/// is the first that is no step. A narrower type on the way would wrap, so it ends the chain.
std::vector<tree> step_chain(tree value, const LoopTree& loops, Index loop,
                             const InvarianceTest& invariance) {
  const unsigned precision = TYPE_PRECISION(TREE_TYPE(value));
  std::vector<tree> chain;
  while (value != NULL_TREE && TREE_CODE(value) == SSA_NAME && is_countable(value) &&
         TYPE_PRECISION(TREE_TYPE(value)) >= precision) {
    chain.push_back(value);
    gimple* definition = SSA_NAME_DEF_STMT(value);
    if (!is_gimple_assign(definition) || loops.loop_of(definition) != loop) break;
    value = stepped_operand(definition, invariance);
  }
  return chain;
}

/// A variable, a member of one, or what a pointer variable refers to, but no element of an array.
bool is_variable(tree place) {
  while (TREE_CODE(place) == COMPONENT_REF) place = TREE_OPERAND(place, 0);
  if (TREE_CODE(place) != MEM_REF) return DECL_P(place);
  const std::optional<ByteRange> range = byte_range_of(place);
  if (!range) return false;
  tree base = range->base;
  return DECL_P(base) || (TREE_CODE(base) == SSA_NAME && SSA_NAME_VAR(base) != NULL_TREE);
}

/// The load from which `store` steps its variable in every iteration, or null.
gimple* stepping_load(gimple* store, const LoopTree& loops, Index loop) {
  if (!gimple_assign_single_p(store) || gimple_has_volatile_ops(store)) return nullptr;
  tree place = gimple_assign_lhs(store);
  if (loops.loop_of(store) != loop || !is_countable(place) || !is_variable(place) ||
      !dominated_by_p(CDI_DOMINATORS, loops[loop].natural->latch, gimple_bb(store)) ||
      !InvarianceTest(loops, loop).holds_for_address(place)) {
    return nullptr;
  }
  const std::vector<tree> chain = step_chain(gimple_assign_rhs1(store), loops, loop, {loops, loop});
  if (chain.empty()) return nullptr;
  gimple* load = SSA_NAME_DEF_STMT(chain.back());
  const bool is_step = gimple_assign_load_p(load) && loops.loop_of(load) == loop &&
                       is_same_place(gimple_assign_rhs1(load), place);
  return is_step ? load : nullptr;
}

}  // namespace

Inductions::Inductions(const LoopTree& loops) {
  for (Index loop = 0; loop < loops.loops().size(); ++loop) {
    if (loops[loop].natural == nullptr || loops[loop].natural->latch == nullptr) continue;
    find_in_memory(loops, loop);
    find_in_registers(loops, loop);
  }
}

void Inductions::find_in_registers(const LoopTree& loops, Index loop) {
  class loop* natural = loops[loop].natural;
  Roots roots;
  // As in `for (i = 0; i < n; i += image->stride) pixels[i] = 0`.
  const auto stores_elsewhere = [&](gimple* writer, tree place) {
    return is_gimple_assign(writer) && !is_memory_step(writer) &&
           roots.of(gimple_assign_lhs(writer)) != roots.of(place);
  };
  for (gphi* phi : phis_of(natural->header)) {
    const InvarianceTest invariance(loops, loop, stores_elsewhere);
    tree current = gimple_phi_result(phi);
    const std::vector<tree> chain =
        step_chain(PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(natural)), loops, loop, invariance);
    if (chain.empty() || chain.back() != current) continue;
    stepped_.insert(chain.begin(), chain.end());
    amounts_.insert(invariance.excused().begin(), invariance.excused().end());
    inductions_.push_back({loop, current, register_variable(current)});
  }
}

void Inductions::find_in_memory(const LoopTree& loops, Index loop) {
  const std::vector<gimple*> writers = writers_in(loops[loop].natural);
  std::unordered_map<gimple*, gimple*> loads;
  for (gimple* store : writers) {
    if (gimple* load = stepping_load(store, loops, loop)) loads[store] = load;
  }
  for (gimple* store : writers) {
    if (!loads.contains(store) || is_memory_step(store)) continue;
    tree place = gimple_assign_lhs(store);
    std::vector<gimple*> stores;
    std::copy_if(writers.begin(), writers.end(), std::back_inserter(stores), [&](gimple* writer) {
      return gimple_store_p(writer) &&
             (is_same_place(gimple_get_lhs(writer), place) || stmt_kills_ref_p(writer, place));
    });
    if (!std::all_of(stores.begin(), stores.end(), [&](gimple* s) { return loads.contains(s); })) {
      continue;
    }
    for (gimple* step : stores) memory_steps_.insert({step, loads[step]});
    inductions_.push_back({loop, place, root_variable(place)});
  }
}

bool is_invariant(tree value, const LoopTree& loops, Index loop) {
  return InvarianceTest(loops, loop).holds(value);
}

}  // namespace tbda::plugin
