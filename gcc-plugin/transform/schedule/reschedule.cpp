// We try the largest stretch first: neighbouring hot nests together, then each alone, and then the
// loops within one that has no exact model. New code changes the function, so after each nest the
// search starts again, and skips what it has tried.
#include "gcc-plugin/transform/schedule/reschedule.h"

#include "gcc-plugin/transform/schedule/contents.h"
#include "gcc-plugin/transform/schedule/declined.h"
#include "gcc-plugin/transform/schedule/generator.h"
#include "gcc-plugin/transform/schedule/planning.h"

namespace tbda::plugin::schedule {
namespace {

constexpr double hot_share = 0.02;  // of all iterations
constexpr double hot_share_for_threads = 0.002;
constexpr double unprofiled_iterations = 30;
constexpr std::size_t longest_run = 4;

std::uint32_t vector_bytes() {
  // Before GCC 12, -O2 vectorises only the loops that ask for it.
  const bool is_refused =
      !flag_tree_loop_vectorize &&
      (BUILDING_GCC_MAJOR >= 12 || global_options_set.x_flag_tree_loop_vectorize);
  return is_refused ? 0
                    : GET_MODE_SIZE(targetm.vectorize.preferred_simd_mode(SFmode)).to_constant();
}

class FunctionScheduler {
 public:
  FunctionScheduler(Evidence* evidence, bool uses_threads)
      : evidence_(evidence), uses_threads_(uses_threads) {}

  void run() {
    weigh_loops();
    if (std::ranges::none_of(loops_, [&](const auto& entry) { return is_hot(entry.first); }))
      return;
    for (bool has_changed = true; has_changed;) {
      split_edges();
      const LoopTree tree;
      const std::optional<Job> job = find_within(tree, none);
      loop_optimizer_finalize();
      free_dominance_info(CDI_DOMINATORS);
      has_changed = job.has_value();
      if (has_changed) generate(job->nest, job->plan);
    }
    cleanup_tree_cfg();
    if (flag_checking != 0) verify_gimple_in_cfg(cfun, true);
  }

 private:
  struct Job {
    Nest nest;
    format::nest::Plan plan;
  };

  /// A loop that the function had at first.
  struct Known {
    location_t location = UNKNOWN_LOCATION;
    double mean_iterations = unprofiled_iterations;
    double work = 0;  // its iterations, and those of the loops within it
    bool is_settled = false;
  };

  void weigh_loops() {
    for (basic_block block : all_blocks()) {
      class loop* loop = block->loop_father;
      gimple* test = last_statement(block);
      if (loop_outer(loop) == nullptr || test == nullptr || !loop_exits_from_bb_p(loop, block) ||
          loops_[loop->num].location != UNKNOWN_LOCATION)
        continue;
      loops_[loop->num].location = gimple_location(test);
      const LoopEvidence* seen =
          evidence_ != nullptr ? evidence_->find(expand_location(gimple_location(test))) : nullptr;
      if (seen == nullptr || seen->invocations == 0) continue;
      loops_[loop->num].mean_iterations = 1.0 * seen->iterations / seen->invocations;
      for (; loop_outer(loop) != nullptr; loop = loop_outer(loop))
        loops_[loop->num].work += seen->iterations;
    }
  }

  bool is_hot(int number) const {
    const auto found = loops_.find(number);
    return found != loops_.end() && !found->second.is_settled &&
           (evidence_ == nullptr ||
            found->second.work >
                (uses_threads_ ? hot_share_for_threads : hot_share) * evidence_->iterations());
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

  std::optional<Job> find_within(const LoopTree& tree, Index parent) {
    std::vector<Index> hot;
    for (Index loop = 0; loop < tree.loops().size(); ++loop) {
      if (tree.parent(loop) == parent && is_hot(tree[loop].natural->num)) hot.push_back(loop);
    }
    for (const Index first : hot) {
      std::vector<Index> run{first};
      for (std::optional<Index> next;
           run.size() < longest_run && (next = follower_of(tree, run.back(), hot));)
        run.push_back(*next);
      if (std::optional<Job> job = run.size() > 1 ? attempt(tree, run) : std::nullopt) return job;
      if (std::optional<Job> job = attempt(tree, {&first, 1})) return job;
      if (std::optional<Job> job =
              is_hot(tree[first].natural->num) ? find_within(tree, first) : std::nullopt)
        return job;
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

  std::optional<Job> attempt(const LoopTree& tree, std::span<const Index> run) {
    Known& first = loops_.at(tree[run[0]].natural->num);
    // Nothing but threads can speed up a single loop.
    const bool is_single = run.size() == 1 && tree[run[0]].natural->inner == nullptr &&
                           evidence_ != nullptr && !uses_threads_;
    if (is_single || !tried_.emplace(tree[run[0]].natural->num, run.size()).second)
      return std::nullopt;
    Job job;
    try {
      job.nest = take_apart(tree, run);
      job.nest.location = first.location;
      complete(job.nest.request, tree);
      job.plan = ask_planner(job.nest.request);
    } catch (const Declined& declined) {
      job.plan.obstacle = declined.reason;
    }
    if (job.plan.obstacle.empty()) {
      for (const Index loop : run) loops_.at(tree[loop].natural->num).is_settled = true;
      report(job.plan, first.location, run.size());
      return job;
    }
    if (run.size() > 1) return std::nullopt;
    first.is_settled = job.plan.is_modelled;
    report(job.plan, first.location, 1);
    return std::nullopt;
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
    if (!dump_enabled_p()) return;
    const auto place = dump_user_location_t::from_location_t(location);
    if (!plan.obstacle.empty()) {
      dump_printf_loc(MSG_MISSED_OPTIMIZATION, place, "tbda: nest not rescheduled, because %s\n",
                      plan.obstacle.c_str());
      return;
    }
    const int tenths = static_cast<int>(std::lround(10 * plan.gain));
    dump_printf_loc(
        MSG_OPTIMIZED_LOCATIONS, place,
        "tbda: %s rescheduled: %s; expected gain on one core: %d.%dx; run-time tests: %s\n",
        nests > 1 ? (std::to_string(nests) + " nests").c_str() : "nest", plan.changes.c_str(),
        tenths / 10, tenths % 10, plan.tests.empty() ? "none" : plan.tests.c_str());
  }

  Evidence* evidence_;
  bool uses_threads_;
  std::map<int, Known> loops_;                   // by GCC's number
  std::set<std::pair<int, std::size_t>> tried_;  // runs, by their first loop and their length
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
  std::vector<cgraph_node*> functions;
  cgraph_node* node = nullptr;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) functions.push_back(node);
  std::ranges::sort(functions, {}, &cgraph_node::order);
  for (cgraph_node* function : functions) {
    const InFunction scope(function);
    if (number_of_loops(cfun) > 1 && may_reschedule(function->decl))
      FunctionScheduler(evidence, uses_threads).run();
  }
  symtab->process_new_functions();
}

}  // namespace tbda::plugin::schedule
