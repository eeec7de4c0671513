// We try the largest stretch first: neighbouring hot nests together, and then each alone. One that
// has no exact model may go to threads whole, and otherwise the loops within it are tried. New code
// changes the function, so after each nest the search starts again, and skips what it has tried.
#include "gcc-plugin/transform/schedule/reschedule.h"

#include "gcc-plugin/analysis/model/regions.h"
#include "gcc-plugin/transform/inlining.h"
#include "gcc-plugin/transform/schedule/attempt.h"
#include "gcc-plugin/transform/schedule/contents.h"
#include "gcc-plugin/transform/threads/attempts.h"

namespace tbda::plugin::schedule {
namespace {

constexpr std::size_t longest_run = 4;

class NestSearch {
 public:
  NestSearch(Evidence* evidence, bool uses_threads) : hot_(evidence, uses_threads) {}

  void run() {
    if (!hot_.has_open_loop()) return;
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
      if (tree.parent(loop) == parent && hot_.is_open(tree[loop].natural)) hot.push_back(loop);
    }
    for (const Index first : hot) {
      std::vector<Index> run{first};
      for (std::optional<Index> next;
           run.size() < longest_run && (next = follower_of(tree, run.back(), hot));)
        run.push_back(*next);
      const auto is_open = [&] { return hot_.is_open(tree[first].natural); };
      std::optional<Change> change = run.size() > 1 ? attempt(tree, run) : std::nullopt;
      if (!change) change = attempt(tree, {&first, 1});
      if (!change && hot_.uses_threads() && is_open()) change = attempt_whole(tree, first);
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

  std::optional<Change> attempt(const LoopTree& tree, std::span<const Index> run) {
    if (!tried_.emplace(tree[run[0]].natural->num, run.size()).second) return std::nullopt;
    return attempt_schedule(tree, run, hot_);
  }

  std::optional<Change> attempt_whole(const LoopTree& tree, Index loop) {
    const int number = tree[loop].natural->num;
    if (!tried_.emplace(number, 0).second) return std::nullopt;
    std::optional<Change> change = whole_loops_.attempt(tree, loop);
    // With its calls inlined, all is to be tried anew.
    if (change) std::erase_if(tried_, [&](const auto& run) { return run.first == number; });
    return change;
  }

  HotLoops hot_;
  threads::WholeLoopAttempts whole_loops_{hot_};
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
      NestSearch(evidence, uses_threads).run();
  }
  symtab->process_new_functions();
}

}  // namespace tbda::plugin::schedule
