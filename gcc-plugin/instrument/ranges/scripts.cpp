// Under a budget a thread mostly omits its accesses, so a stretch may have a second record:
//
//   if (!omits_accesses) append(the script of all events); else append(that of the loops and
//   calls);
//
// A **quiet** loop has no other loop and no call within it, so nothing changes `omits_accesses`
// while that is set. Its iterations are then counted in a register, and reported many at a time.
#include "gcc-plugin/instrument/ranges/scripts.h"

#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/instrument/emitter.h"
#include "gcc-plugin/instrument/ranges/linear_form.h"
#include "gcc-plugin/instrument/ranges/sweeps.h"

namespace tbda::plugin {
namespace {

using abi::Op;

constexpr unsigned iterations_per_report = 64;
constexpr std::size_t longest_script = 4096;  // in words

Op op_of(gimple* event) { return abi::op_of(event_head(event).value_or(0)); }
Index index_of(gimple* event) { return abi::index_of(event_head(event).value_or(0)); }

/// The life of such a name must not grow.
bool has_abnormal_operand(gimple* event) {
  return std::ranges::any_of(operand_names(event, SSA_OP_USE),
                             [](tree name) { return SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name); });
}

class RecordBuilder {
 public:
  void add_word(tree value, const LinearForm& form) {
    if (form.factors.empty()) return record_.script.push_back({form.constant, 0});
    const auto [found, is_new] = operands_.try_emplace(form.factors);
    if (is_new) {
      record_.operands.push_back(value);
      found->second = {form.constant, static_cast<std::uint8_t>(record_.operands.size())};
    }
    record_.script.push_back({form.constant - found->second.constant, found->second.operand});
  }

  void add_event(gimple* event, Linearizer& linearizer) {
    for (unsigned at = 0; at < gimple_call_num_args(event); ++at)
      add_word(gimple_call_arg(event, at), linearizer.of(gimple_call_arg(event, at)));
  }

  void add_sweep(Index loop, tree count) {
    add_word(NULL_TREE, {.constant = abi::head(Op::sweep, loop)});
    add_word(count, {{{none, 1}}});
  }

  bool is_full() const {
    return record_.operands.size() + abi::max_operands + 1 > abi::max_script_operands ||
           record_.script.size() > longest_script;
  }

  const Record& record() const { return record_; }

 private:
  Record record_;
  std::map<std::map<Index, std::uint64_t>, format::ScriptWord> operands_;  // by their varying parts
};

struct Stretch {
  std::vector<gimple*> events;
  RecordBuilder full;
  RecordBuilder brief;        // without the accesses
  Index counted_loop = none;  // the quiet one whose iteration it ends
  bool reports_count = false;
};

class ScriptWriter {
 public:
  ScriptWriter(bool joins, Appender& appender) : joins_(joins), appender_(appender) {}

  void write() {
    for (class loop* loop : innermost_loops()) count_if_quiet(loop);
    for (basic_block block : all_blocks()) {
      if (follows_straight(block)) continue;
      for (;; block = single_succ(block)) {
        std::ranges::for_each(statements_of(block), [&](gimple* statement) { take(statement); });
        if (!single_succ_p(block) || !follows_straight(single_succ(block))) break;
      }
      end_stretch();
    }
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    // Backwards, since splitting a block moves the rest of it.
    std::for_each(stretches_.rbegin(), stretches_.rend(),
                  [&](const Stretch& one) { replace(one); });

    Cursor entry = Cursor::at_entry();
    entry.add(gimple_build_assign(count_, word(0)));
    appender_.ensure_registration(entry);
  }

 private:
  void count_if_quiet(class loop* loop) {
    if (loop->latch == nullptr) return;
    std::vector<gimple*> others = statements_of_loop(loop);
    std::erase_if(others, [](gimple* statement) {
      return event_head(statement) ? abi::concerns_accesses(op_of(statement))
                                   : !has_unseen_effects(statement);
    });
    const auto exits = get_loop_exit_edges(loop);
    const auto is_complex = [](edge exit) { return (exit->flags & EDGE_COMPLEX) != 0; };
    if (others.size() != 1 || op_of(others[0]) != Op::loop_next ||
        std::any_of(exits.begin(), exits.end(), is_complex))
      return;
    counting_.insert(others[0]);
    for (edge exit : exits) {
      gimple_stmt_iterator at = gsi_after_labels(split_edge(exit));
      gimple_seq report =
          build_calls({event(Op::sweep, index_of(others[0]), {word(0)})}, UNKNOWN_LOCATION);
      counting_.insert(gimple_seq_last_stmt(report));
      gsi_insert_seq_before(&at, report, GSI_SAME_STMT);
    }
  }

  /// Whether control comes to the block from just one other, which leads nowhere else.
  static bool follows_straight(basic_block block) {
    return block != EXIT_BLOCK_PTR_FOR_FN(cfun) && single_pred_p(block) &&
           single_pred(block) != ENTRY_BLOCK_PTR_FOR_FN(cfun) &&
           single_succ_p(single_pred(block)) &&
           (single_pred_edge(block)->flags & EDGE_COMPLEX) == 0;
  }

  void take(gimple* statement) {
    if (!event_head(statement)) {
      if (has_unseen_effects(statement)) end_stretch();
      return;
    }
    const Op op = op_of(statement);
    const bool counts = counting_.contains(statement);
    stretch_.events.push_back(statement);
    if (counts && op == Op::sweep) {
      stretch_.brief.add_sweep(index_of(statement), count_);
      stretch_.reports_count = true;
      return;
    }
    stretch_.full.add_event(statement, linearizer_);
    if (counts) {
      stretch_.counted_loop = index_of(statement);
    } else if (!abi::concerns_accesses(op)) {
      stretch_.brief.add_event(statement, linearizer_);
    }
    const bool starts_iteration = op == Op::loop_enter || op == Op::loop_next;
    // The engine can tell iterations that repeat only between two records.
    if (!joins_ || starts_iteration || stretch_.full.is_full() || stretch_.brief.is_full() ||
        has_abnormal_operand(statement))
      end_stretch();
  }

  void end_stretch() {
    if (!stretch_.events.empty()) stretches_.push_back(std::exchange(stretch_, {}));
    linearizer_ = {};
  }

  void replace(const Stretch& stretch) {
    const Record& full = stretch.full.record();
    const Record& brief = stretch.brief.record();
    Cursor at = Cursor::after(stretch.events.back());
    if (stretch.counted_loop == none && full.script.size() == brief.script.size() &&
        full.operands == brief.operands) {
      appender_.append(full, at);
    } else {
      tree omits = appender_.omits_accesses(at);
      if (!full.script.empty()) {
        Cursor with = at.branch(EQ_EXPR, omits, word(0), profile_probability::even());
        appender_.append(full, with);
      }
      if (!brief.script.empty() || stretch.counted_loop != none) {
        Cursor without = at.branch(NE_EXPR, omits, word(0), profile_probability::even());
        if (!brief.script.empty()) appender_.append(brief, without);
        if (stretch.counted_loop != none) count_iteration(stretch.counted_loop, without);
      }
    }
    if (stretch.reports_count) at.add(gimple_build_assign(count_, word(0)));
    std::ranges::for_each(stretch.events, remove_event);
  }

  void count_iteration(Index loop, Cursor& at) {
    at.add(gimple_build_assign(count_, PLUS_EXPR, count_, word(1)));
    Cursor report = at.branch(EQ_EXPR, count_, word(iterations_per_report),
                              profile_probability::very_unlikely());
    appender_.append({{{abi::head(Op::sweep, loop)}, {iterations_per_report}}}, report);
    report.add(gimple_build_assign(count_, word(0)));
  }

  bool joins_;
  Appender& appender_;
  // The iterations of the open quiet loop that are yet to be reported, and the events that add to
  // them or report them.
  tree count_ = create_tmp_reg(uint64_type_node, "tbda_iterations");
  std::unordered_set<gimple*> counting_;
  std::vector<Stretch> stretches_;
  Stretch stretch_;
  Linearizer linearizer_;
};

}  // namespace

void write_scripts(bool joins, Appender& appender) { ScriptWriter(joins, appender).write(); }

}  // namespace tbda::plugin
