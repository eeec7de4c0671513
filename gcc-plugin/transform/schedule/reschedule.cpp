// We try the largest stretch first: neighbouring hot nests together, and then each alone. One that
// has no exact model may go to threads whole, and otherwise the loops within it are tried. New code
// changes the function, so after each nest the search starts again, and skips what it has tried.
#include "gcc-plugin/transform/schedule/reschedule.h"

#include "gcc-plugin/analysis/model/regions.h"
#include "gcc-plugin/transform/inlining.h"
#include "gcc-plugin/transform/schedule/contents.h"
#include "gcc-plugin/transform/schedule/declined.h"
#include "gcc-plugin/transform/schedule/generator.h"
#include "gcc-plugin/transform/schedule/planning.h"
#include "gcc-plugin/transform/threads/dispatch.h"

namespace tbda::plugin::schedule {
namespace {

constexpr double hot_share = 0.02;  // of all iterations
constexpr double hot_share_for_threads = 0.002;
constexpr double unprofiled_iterations = 30;
constexpr std::size_t longest_run = 4;
// For a whole loop, in the profile:
constexpr double least_shared_iterations = 7;  // one that had fewer goes over components
constexpr double least_shared_work = 200;      // of an invocation; less would feel the test
constexpr double gain_beyond_threads = 2;
constexpr int deepest_inlining = 6;

std::uint32_t vector_bytes() {
  // Before GCC 12, -O2 vectorises only the loops that ask for it.
  const bool is_refused =
      !flag_tree_loop_vectorize &&
      (BUILDING_GCC_MAJOR >= 12 || global_options_set.x_flag_tree_loop_vectorize);
  return is_refused ? 0
                    : GET_MODE_SIZE(targetm.vectorize.preferred_simd_mode(SFmode)).to_constant();
}

void remark(dump_flags_t kind, location_t location, const std::string& text) {
  if (dump_enabled_p())
    dump_printf_loc(kind, dump_user_location_t::from_location_t(location), "tbda: %s\n",
                    text.c_str());
}

class FunctionScheduler {
 public:
  FunctionScheduler(Evidence* evidence, bool uses_threads)
      : evidence_(evidence), uses_threads_(uses_threads) {}

  void run() {
    weigh_loops();
    if (std::ranges::none_of(loops_, [&](const auto& entry) { return is_hot(entry.first); }))
      return;
    for (;;) {
      split_edges();
      const LoopTree tree;
      const std::optional<Change> change = find_within(tree, none);
      loop_optimizer_finalize();
      free_dominance_info(CDI_DOMINATORS);
      if (!change) break;
      (*change)();
    }
    cleanup_tree_cfg();
    if (flag_checking != 0) verify_gimple_in_cfg(cfun, true);
  }

 private:
  /// What is left to do to the function, once its loops have been released.
  using Change = std::function<void()>;

  struct Job {
    Nest nest;
    format::nest::Plan plan;
  };

  /// A loop of the source.
  struct Known {
    location_t location = UNKNOWN_LOCATION;
    double mean_iterations = unprofiled_iterations;
    double work = 0;  // its iterations, and those of the loops within it
    const LoopEvidence* seen = nullptr;
    int inlinings = 0;
    bool is_settled = false;
  };

  void weigh_loops(int first_number = 0) {
    for (basic_block block : all_blocks()) {
      class loop* loop = block->loop_father;
      gimple* test = last_statement(block);
      if (loop_outer(loop) == nullptr || test == nullptr || !loop_exits_from_bb_p(loop, block) ||
          loop->num < first_number || loops_[loop->num].location != UNKNOWN_LOCATION)
        continue;
      loops_[loop->num].location = gimple_location(test);
      const LoopEvidence* seen =
          evidence_ != nullptr ? evidence_->find(expand_location(gimple_location(test))) : nullptr;
      if (seen == nullptr || seen->invocations == 0) continue;
      loops_[loop->num].seen = seen;
      loops_[loop->num].mean_iterations = 1.0 * seen->iterations / seen->invocations;
      for (; loop_outer(loop) != nullptr; loop = loop_outer(loop))
        loops_[loop->num].work += seen->iterations;
    }
  }

  bool is_hot(int number) const {
    const auto found = loops_.find(number);
    if (found == loops_.end() || found->second.is_settled) return false;
    if (evidence_ == nullptr) return true;
    const Known& loop = found->second;
    if (!uses_threads_) return loop.work > hot_share * evidence_->iterations();
    return loop.work > hot_share_for_threads * evidence_->iterations() ||
           (loop.seen != nullptr && loop.seen->work > hot_share * evidence_->work());
  }

  /// So that each edge into a PHI node, and each way out of a loop, has a block to itself.
  static void split_edges() {
    split_critical_edges();
    for (basic_block block : all_blocks()) {
      std::vector<edge> exits;
      std::ranges::copy_if(*block->succs, std::back_inserter(exits), [&](edge jump) {
        return (jump->flags & EDGE_COMPLEX) == 0 && jump->dest->index != EXIT_BLOCK &&
               loop_exit_edge_p(block->loop_father, jump);
      });
      std::ranges::for_each(exits, split_edge);
    }
  }

  std::optional<Change> find_within(const LoopTree& tree, Index parent) {
    std::vector<Index> hot;
    for (Index loop = 0; loop < tree.loops().size(); ++loop) {
      if (tree.parent(loop) == parent && is_hot(tree[loop].natural->num)) hot.push_back(loop);
    }
    for (const Index first : hot) {
      std::vector<Index> run{first};
      for (std::optional<Index> next;
           run.size() < longest_run && (next = follower_of(tree, run.back(), hot));)
        run.push_back(*next);
      const auto is_open = [&] { return is_hot(tree[first].natural->num); };
      std::optional<Change> change = run.size() > 1 ? attempt(tree, run) : std::nullopt;
      if (!change) change = attempt(tree, {&first, 1});
      if (!change && uses_threads_ && is_open()) change = attempt_whole(tree, first);
      if (!change && is_open()) change = find_within(tree, first);
      if (change) return change;
    }
    return std::nullopt;
  }

  static std::optional<Index> follower_of(const LoopTree& tree, Index loop,
                                          const std::vector<Index>& candidates) {
    const auto found = std::ranges::find_if(candidates, [&](Index next) {
      return blocks_between(tree[loop].natural, tree[next].natural).has_value();
    });
    return found != candidates.end() ? std::optional(*found) : std::nullopt;
  }

  Job plan_for(const LoopTree& tree, std::span<const Index> run) const {
    Job job;
    try {
      job.nest = take_apart(tree, run);
      complete(job.nest.request, tree);
      job.plan = ask_planner(job.nest.request);
    } catch (const Declined& declined) {
      job.plan.obstacle = declined.reason;
    }
    return job;
  }

  std::optional<Change> attempt(const LoopTree& tree, std::span<const Index> run) {
    Known& first = loops_.at(tree[run[0]].natural->num);
    // Nothing but threads can speed up a single loop.
    const bool is_single = run.size() == 1 && tree[run[0]].natural->inner == nullptr &&
                           evidence_ != nullptr && !uses_threads_;
    if (is_single || !tried_.emplace(tree[run[0]].natural->num, run.size()).second)
      return std::nullopt;
    Job job = plan_for(tree, run);
    job.nest.location = first.location;
    if (job.plan.obstacle.empty()) {
      for (const Index loop : run) loops_.at(tree[loop].natural->num).is_settled = true;
      report(job.plan, first.location, run.size());
      return [job = std::move(job)] { generate(job.nest, job.plan); };
    }
    if (run.size() > 1) return std::nullopt;
    first.is_settled = job.plan.is_modelled;
    report(job.plan, first.location, 1);
    return std::nullopt;
  }

  std::optional<Change> attempt_whole(const LoopTree& tree, Index index) {
    const int number = tree[index].natural->num;
    Known& known = loops_.at(number);
    if (!tried_.emplace(number, 0).second) return std::nullopt;
    try {
      threads::WholeLoop loop = threads::examine(tree, index);
      const std::optional<double> work = work_of_iteration(known);
      if (!loop.effects.calls_to_inline.empty())
        return inlining(loop.effects.calls_to_inline, number);
      threads::prove(loop, tree, index, work);
      const threads::Slice slice = threads::slice_of(loop);
      if (evidence_ != nullptr && holds_better_nest(tree, index))
        throw Declined{"a nest within it gains more by a new schedule"};
      known.is_settled = true;
      std::string tests = loop.plan.tests;
      if (!slice.spans.empty())
        tests += (tests.empty() ? "" : ", ") + std::string("addresses inspected");
      remark(MSG_OPTIMIZED_LOCATIONS, known.location,
             "loop on threads; run-time tests: " + (tests.empty() ? "none" : tests));
      loop.nest.location = known.location;
      basic_block start = threads::add_dispatch(loop, slice, known.location);
      return [start] { finish_new_code(start, true); };
    } catch (const Declined& declined) {
      remark(MSG_MISSED_OPTIMIZATION, known.location,
             "loop not on threads, because " + declined.reason);
      return std::nullopt;
    }
  }

  /// Throws `Declined` unless the profile promises a gain by threads.
  std::optional<double> work_of_iteration(const Known& loop) const {
    if (evidence_ == nullptr) return std::nullopt;
    if (loop.seen == nullptr || loop.mean_iterations < least_shared_iterations ||
        loop.seen->work < least_shared_work * loop.seen->invocations)
      throw Declined{"it was short in the profile"};
    if (loop.seen->conflicts + loop.seen->updates > 0)
      throw Declined{"its iterations depended on each other in the profile"};
    return 1.0 * loop.seen->work / loop.seen->iterations;
  }

  /// The model knows no calls. With their bodies in place, the loop is tried anew.
  Change inlining(const std::vector<gcall*>& calls, int loop) {
    if (++loops_.at(loop).inlinings > deepest_inlining)
      throw Declined{"its calls are nested too deeply"};
    for (gcall* call : calls) {
      if (!can_inline(call))
        throw Declined{"it " + obstacle_of(call) + ", which reaches memory and cannot be inlined"};
    }
    return [=, this] {
      const int first_new = number_of_loops(cfun);
      inline_calls(cgraph_node::get(current_function_decl),
                   [&](gcall* call, cgraph_node*) { return std::ranges::count(calls, call) > 0; });
      cleanup_tree_cfg(TODO_update_ssa);
      update_ssa(TODO_update_ssa);
      execute_update_addresses_taken();
      cgraph_edge::rebuild_edges();
      weigh_loops(first_new);
      std::erase_if(tried_, [&](const auto& run) { return run.first == loop; });
    };
  }

  bool holds_better_nest(const LoopTree& tree, Index parent) const {
    for (Index loop = 0; loop < tree.loops().size(); ++loop) {
      if (tree.parent(loop) != parent || tree[loop].natural->inner == nullptr ||
          !is_hot(tree[loop].natural->num))
        continue;
      const format::nest::Plan plan = plan_for(tree, {&loop, 1}).plan;
      if (plan.obstacle.empty() ? plan.gain > gain_beyond_threads : holds_better_nest(tree, loop))
        return true;
    }
    return false;
  }

  void complete(format::nest::Request& request, const LoopTree& tree) const {
    for (const SourceLoop& loop : tree.loops()) {
      const auto found = loops_.find(loop.natural->num);
      request.iterations.push_back(found != loops_.end() ? found->second.mean_iterations : 1);
    }
    request.options = {vector_bytes(), request.options.uses_threads && uses_threads_,
                       evidence_ == nullptr};
  }

  static void report(const format::nest::Plan& plan, location_t location, int nests) {
    if (!plan.obstacle.empty()) {
      return remark(MSG_MISSED_OPTIMIZATION, location,
                    "nest not rescheduled, because " + plan.obstacle);
    }
    const long tenths = std::lround(10 * plan.gain);
    remark(MSG_OPTIMIZED_LOCATIONS, location,
           (nests > 1 ? std::to_string(nests) + " nests" : "nest") + " rescheduled: " +
               plan.changes + "; expected gain on one core: " + std::to_string(tenths / 10) + "." +
               std::to_string(tenths % 10) +
               "x; run-time tests: " + (plan.tests.empty() ? "none" : plan.tests));
  }

  Evidence* evidence_;
  bool uses_threads_;
  std::map<int, Known> loops_;  // by GCC's number
  // Runs, by their first loop and their length. The length 0 stands for a whole loop.
  std::set<std::pair<int, std::size_t>> tried_;
};

/// New code may call these, and must get the library's.
bool hides_allocator() {
  return std::ranges::any_of(std::array{"malloc", "free"}, [](const char* name) {
    symtab_node* own = symtab_node::get_for_asmname(get_identifier(name));
    return own != nullptr && own->definition;
  });
}

bool may_reschedule(tree function) {
  return opt_for_fn(function, optimize) >= 2 && !opt_for_fn(function, optimize_size) &&
         !opt_for_fn(function, flag_trapv) && builtin_decl_explicit_p(BUILT_IN_MALLOC) &&
         !cfun->calls_setjmp && !cfun->has_nonlocal_label &&
         lookup_attribute("omp declare target", DECL_ATTRIBUTES(function)) == NULL_TREE &&
         (cfun->curr_properties & PROP_gimple_eomp) != 0;
}

}  // namespace

void reschedule_unit(Evidence* evidence, bool uses_threads) {
  if (hides_allocator() || (evidence != nullptr && !evidence->is_current(main_input_filename)))
    return;
  // An outer loop should go to threads before the loops of its callees do.
  std::vector<cgraph_node*> functions = callers_first();
  std::erase_if(functions, [](cgraph_node* node) { return !node->has_gimple_body_p(); });
  for (cgraph_node* function : functions) {
    const InFunction scope(function);
    if (number_of_loops(cfun) > 1 && may_reschedule(function->decl))
      FunctionScheduler(evidence, uses_threads).run();
  }
  symtab->process_new_functions();
}

}  // namespace tbda::plugin::schedule
