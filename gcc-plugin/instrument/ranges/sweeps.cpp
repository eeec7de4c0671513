#include "gcc-plugin/instrument/ranges/sweeps.h"

#include "gcc-plugin/analysis/evolution.h"
#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/instrument/emitter.h"
#include "gcc-plugin/instrument/ranges/recomputation.h"

namespace tbda::plugin {
namespace {

using abi::Op;

// Each exit gets a copy of the summary.
constexpr unsigned most_exits = 3;

struct Event {
  gimple* call;
  Op op;
  Index index;
};

class Summary {
 public:
  explicit Summary(class loop* loop)
      : loop_(loop),
        blocks_(blocks_of_loop(loop)),
        evolution_(loop, {.uses_types = true, .is_for_code = true}) {
    for (edge exit : get_loop_exit_edges(loop)) exits_.push_back(exit);
  }

  void try_to_apply() {
    if (!has_plain_edges() || !find_events()) return;
    completed_ = make_ssa_name(uint64_type_node);
    add_counter();
    for (edge exit : exits_) report_at(exit);
    for (const Event& event : events_) remove_event(event.call);
  }

 private:
  bool has_plain_edges() const {
    const auto is_complex = [](edge exit) { return (exit->flags & EDGE_COMPLEX) != 0; };
    return !exits_.empty() && exits_.size() <= most_exits &&
           std::ranges::none_of(exits_, is_complex) && EDGE_COUNT(loop_->header->preds) == 2 &&
           std::ranges::none_of(blocks_, has_abnormal_or_eh_predecessor);
  }

  /// True if every iteration has the same events, at affine addresses.
  bool find_events() {
    const Viewpoint start{word(0), loop_->header};
    for (basic_block block : blocks_) {
      const bool always_runs = dominated_by_p(CDI_DOMINATORS, loop_->latch, block);
      for (gimple* statement : statements_of(block)) {
        const std::optional<abi::Word> head = event_head(statement);
        if (!head) {
          if (has_unseen_effects(statement)) return false;
          continue;
        }
        const Op op = abi::op_of(*head);
        const auto operand = [&] {
          return evolution_.affine(gimple_call_arg(statement, 1), start);
        };
        if (op == Op::parameter) {
          // Accesses do not depend on it, so it may as well stay.
          const std::optional<Affine> value = always_runs ? operand() : std::nullopt;
          if (!value || !integer_zerop(value->step)) continue;
        } else if (!always_runs || has_ended() ||
                   !(op == Op::scalar || op == Op::loop_next || (op == Op::access && operand()))) {
          return false;
        }
        events_.push_back({statement, op, abi::index_of(*head)});
      }
    }
    return has_ended();
  }

  bool has_ended() const { return !events_.empty() && events_.back().op == Op::loop_next; }

  void add_counter() {
    tree next = make_ssa_name(uint64_type_node);
    gphi* phi = create_phi_node(completed_, loop_->header);
    add_phi_arg(phi, word(0), loop_preheader_edge(loop_), UNKNOWN_LOCATION);
    add_phi_arg(phi, next, loop_latch_edge(loop_), UNKNOWN_LOCATION);
    gimple_stmt_iterator at = gsi_after_labels(loop_->latch);
    gsi_insert_before(&at, gimple_build_assign(next, PLUS_EXPR, completed_, word(1)),
                      GSI_SAME_STMT);
  }

  gimple_seq report_of_completed_iterations(basic_block last) {
    Recomputation recomputation(loop_, completed_);
    gimple_seq statements = nullptr;
    std::vector<HookCall> parameters;
    std::vector<HookCall> ranges;
    for (const auto& [call, op, index] : events_) {
      if (op == Op::loop_next) {
        ranges.push_back(event(Op::sweep, index, {completed_}));
      } else if (op == Op::scalar) {
        ranges.push_back(event(Op::range, index, {word(0), word(0)}));
      } else if (const std::optional<Affine> value =
                     evolution_.affine(gimple_call_arg(call, 1), {completed_, last})) {
        tree first = recomputation.of(value->first, &statements);
        if (op == Op::parameter) {
          parameters.push_back(event(op, index, {first}));
        } else {
          ranges.push_back(
              event(Op::range, index, {first, recomputation.of(value->step, &statements)}));
        }
      } else {
        gcc_unreachable();
      }
    }
    ranges.insert(ranges.begin(), parameters.begin(), parameters.end());
    gimple_seq_add_seq_without_update(&statements, build_calls(ranges, UNKNOWN_LOCATION));
    return statements;
  }

  void report_at(edge exit) {
    basic_block last = exit->src;
    gcond* test = gimple_build_cond(NE_EXPR, completed_, word(0), NULL_TREE, NULL_TREE);
    basic_block completed =
        insert_cond_bb(split_edge(exit), nullptr, test, profile_probability::likely());
    gimple_stmt_iterator at = gsi_after_labels(completed);
    gsi_insert_seq_before(&at, report_of_completed_iterations(last), GSI_SAME_STMT);

    at = gsi_after_labels(single_succ(completed));
    for (const auto& [call, op, index] : events_) {
      if (!dominated_by_p(CDI_DOMINATORS, last, gimple_bb(call))) break;
      std::vector<tree> operands;
      if (abi::operand_count(op) == 1) operands.push_back(gimple_call_arg(call, 1));
      gsi_insert_seq_before(&at, build_calls({event(op, index, operands)}, gimple_location(call)),
                            GSI_SAME_STMT);
    }
  }

  class loop* loop_;
  std::vector<basic_block> blocks_;
  Evolution evolution_;
  std::vector<edge> exits_;
  std::vector<Event> events_;  // in the order of an iteration
  tree completed_ = NULL_TREE;
};

}  // namespace

bool has_unseen_effects(gimple* statement) {
  if (gimple_code(statement) == GIMPLE_ASM ||
      (gimple_has_volatile_ops(statement) && !gimple_clobber_p(statement)) ||
      stmt_could_throw_p(cfun, statement)) {
    return true;
  }
  if (!is_gimple_call(statement)) return false;
  if (!gimple_call_internal_p(statement) && !gimple_call_builtin_p(statement, BUILT_IN_NORMAL)) {
    return true;
  }
  // A mathematical function can at most set errno.
  tree result = gimple_call_lhs(statement);
  const bool is_mathematical = gimple_call_num_args(statement) > 0 &&
                               FLOAT_TYPE_P(TREE_TYPE(gimple_call_arg(statement, 0))) &&
                               (result == NULL_TREE || !POINTER_TYPE_P(TREE_TYPE(result)));
  return !is_mathematical && (gimple_call_flags(statement) & ECF_CONST) == 0;
}

void summarise_loops(const LoopTree& loops) {
  for (const SourceLoop& loop : loops.loops()) {
    class loop* natural = loop.natural;
    if (natural != nullptr && natural->latch != nullptr && natural->inner == nullptr) {
      Summary(natural).try_to_apply();
    }
  }
}

}  // namespace tbda::plugin
