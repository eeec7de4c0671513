// The profile only chooses the loops. Whether the fast copy may run is decided by a test that is
// derived from the code alone, so a wrong profile can cost time but never change a result.
//
// The test can only be worked out once the copy has lost its cells. So the loop is copied first,
// and where no test is found the branch to the copy becomes dead.
#include "gcc-plugin/transform/versioning/feedback.h"

#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/transform/versioning/guard.h"

// clang-format off
#include <cfgloopmanip.h>
#include <tree-ssa-loop-manip.h>
#include <tree-ssa-loop-niter.h>
#include <tree-vectorizer.h>
// clang-format on

namespace tbda::plugin::feedback {
namespace {

// In an invocation, on average. Fewer do not pay for the test.
constexpr std::uint64_t min_iterations = 16;

constexpr const char* needs_no_test = "GCC assumes no dependence in it";

/// Null if the loop can be copied, and all that it does to memory is in plain sight.
const char* obstacle_to_versioning(class loop* loop) {
  edge exit = single_exit(loop);
  if (exit == nullptr || (exit->flags & EDGE_COMPLEX) != 0) return "it has several exits";
  if (!can_duplicate_loop_p(loop)) return "it cannot be copied";
  for (gimple* statement : statements_of_loop(loop)) {
    if (gimple_has_volatile_ops(statement)) return "it makes a volatile access";
    if (stmt_could_throw_p(cfun, statement)) return "it may throw";
    if (gimple_clobber_p(statement)) return "it has a local variable in memory";
    if (!is_gimple_assign(statement) &&
        (gimple_has_side_effects(statement) || gimple_vuse(statement) != NULL_TREE)) {
      return "it makes a call";
    }
  }
  return nullptr;
}

class LoopFeedback {
 public:
  LoopFeedback(class loop* loop, double risk)
      : loop_(loop), place_(find_loop_location(loop)), risk_(risk) {}

  /// True if the function has changed.
  bool apply(Evidence& evidence) {
    const LoopEvidence* seen = evidence.find(expand_location(place_.get_location_t()));
    if (seen == nullptr) return decline("the profile does not know it");
    if (seen->iterations == 0) return decline("it never ran");
    if (seen->iterations < min_iterations * seen->invocations) return decline("it was too short");

    const char* obstacle = seen->conflicts > 0 ? "the run saw its iterations depend on each other"
                                               : obstacle_to_versioning(loop_);
    const bool is_copied = obstacle == nullptr;
    if (is_copied) obstacle = version();
    if (obstacle == nullptr) return true;
    const double probability =
        static_cast<double>(seen->conflicts + seen->updates) / seen->iterations;
    // A library's loop has many callers, and GCC would not show the warning.
    const bool is_own = in_system_header_at(place_.get_location_t()) == 0;
    if (probability < risk_ && is_own && obstacle != needs_no_test) {
      drop_edges(*seen);
    } else {
      decline(obstacle);
    }
    return is_copied;
  }

 private:
  bool decline(const char* reason) const {
    if (dump_enabled_p()) {
      dump_printf_loc(MSG_MISSED_OPTIMIZATION, place_, "tbda: loop not versioned: %s\n", reason);
    }
    return false;
  }

  void drop_edges(const LoopEvidence& seen) const {
    loop_->safelen = INT_MAX;
    warning_at(place_.get_location_t(), 0,
               "the iterations of this loop are taken to be independent without a test, which may "
               "change its result; in the profile up to %wu of %wu were not",
               seen.conflicts + seen.updates, seen.iterations);
    if (dump_enabled_p()) {
      dump_printf_loc(MSG_OPTIMIZED_LOCATIONS, place_,
                      "tbda: dependences dropped without a test\n");
    }
  }

  /// Leaves the unchanged copy in `loop_`. Returns the obstacle if it is the only one to run.
  const char* version() {
    class loop* fast = loop_;
    basic_block fork = nullptr;
    const profile_probability always = profile_probability::always();
    initialize_original_copy_tables();
    class loop* plain =
        loop_version(fast, boolean_true_node, &fork, always, always, always, always, true);
    free_original_copy_tables();
    if (plain == nullptr) return "it cannot be copied";
    loop_ = plain;
    update_ssa(TODO_update_ssa);

    auto* branch = as_a<gcond*>(last_statement(fork));
    const Premises premises = extract_cells(fast, branch);
    free_numbers_of_iterations_estimates(cfun);
    scev_reset();
    const Guard guard = build_guard(fast, premises);
    if (guard.obstacle != nullptr || guard.tests == 0) {
      gimple_cond_make_false(branch);
      update_stmt(branch);
      return guard.obstacle != nullptr ? guard.obstacle : needs_no_test;
    }

    gimple_stmt_iterator at = gsi_for_stmt(branch);
    tree passes = force_gimple_operand_gsi(&at, unshare_expr(guard.condition), true, NULL_TREE,
                                           true, GSI_SAME_STMT);
    gimple_cond_set_condition(branch, NE_EXPR, passes, boolean_false_node);
    update_stmt(branch);
    fast->safelen = INT_MAX;
    if (dump_enabled_p()) {
      dump_printf_loc(MSG_OPTIMIZED_LOCATIONS, place_,
                      "tbda: loop versioned for independent iterations; run-time tests: %d, values "
                      "kept in registers: %d\n",
                      guard.tests, static_cast<int>(premises.cells.size()));
    }
    return nullptr;
  }

  class loop* loop_;
  dump_user_location_t place_;
  double risk_;
};

}  // namespace

void use_profile(Evidence& evidence, double risk) {
  if (!evidence.is_current(main_input_filename)) return;
  bool has_changed = false;
  for (class loop* loop : innermost_loops()) {
    const bool stores = get_virtual_phi(loop->header) != nullptr;
    if (stores && loop->safelen == 0) has_changed |= LoopFeedback(loop, risk).apply(evidence);
  }
  if (!has_changed) return;
  free_numbers_of_iterations_estimates(cfun);
  cleanup_tree_cfg();
  scev_reset();
  rewrite_into_loop_closed_ssa(nullptr, TODO_update_ssa);
}

}  // namespace tbda::plugin::feedback
