// The code is written plainly: loops test at the top, and each address is computed in full. All of
// GCC's scalar and loop optimisers are still to come.
#include "gcc-plugin/transform/schedule/generator.h"

#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/transform/schedule/copies.h"
#include "gcc-plugin/transform/schedule/loop_marks.h"

// clang-format off
#include <cfgloopmanip.h>
#include <predict.h>
// clang-format on

namespace tbda::plugin::schedule {
namespace {

using format::nest::Action;
using format::nest::LoopHint;
using format::nest::Step;
using format::nest::Steps;

profile_probability percent(int share) {
  return profile_probability::guessed_always().apply_scale(share, 100);
}

/// In runtime/threads/share.cpp.
tree share_function() {
  return library_function(
      "__tbda_share", void_type_node,
      {ptr_type_node, ptr_type_node, ssizetype, ssizetype, integer_type_node, integer_type_node});
}

class StepWriter {
 public:
  /// A failed test jumps to `original`.
  StepWriter(const Nest& nest, Frame& frame, basic_block original)
      : nest_(nest), frame_(frame), builder_(frame.builder()), original_(original) {}

  void write(const Steps& steps) {
    for (const Step& step : steps) write(step);
  }

  /// The original must not seem so rare that GCC would optimise it for size.
  void require(tree condition) {
    const auto [passed, failed] = fork_on(condition, percent(97));
    Builder(failed).jump_to(original_);
    builder_.move_to(passed);
  }

  void release() {
    if (allocated_ != NULL_TREE) builder_.call(builtin_decl_explicit(BUILT_IN_FREE), {allocated_});
  }

 private:
  void write(const Step& step) {
    builder_.set_location(nest_.location);
    switch (step.action) {
      case Action::require:
        return require(frame_.truth(step.formulas[0]));
      case Action::allocate:
        return allocate(step);
      case Action::set:
        return frame_.set(step.target, word_or_pointer(step.formulas[0]));
      case Action::branch:
        return branch(step);
      case Action::loop:
        return loop(step);
      case Action::share:
        return share(step);
      default:
        return write_copy(step, nest_, frame_);
    }
  }

  tree word(Index formula) { return frame_.convert(frame_.formula(formula), ssizetype); }

  tree word_or_pointer(Index formula) {
    tree value = frame_.formula(formula);
    return POINTER_TYPE_P(TREE_TYPE(value)) ? value : frame_.convert(value, ssizetype);
  }

  std::pair<basic_block, basic_block> fork_on(tree value, profile_probability if_true) {
    return builder_.branch(NE_EXPR, value, build_zero_cst(TREE_TYPE(value)), if_true);
  }

  /// A failure must not show in `errno`.
  void allocate(const Step& step) {
    tree error = build_simple_mem_ref(
        builder_.call(library_function("__errno_location", integer_ptr_type_node, {}), {}));
    tree earlier = builder_.value(error);
    allocated_ =
        builder_.call(builtin_decl_explicit(BUILT_IN_MALLOC), {frame_.formula(step.formulas[0])});
    builder_.assign(error, earlier);
    frame_.set(step.target, allocated_);
    require(allocated_);
  }

  void branch(const Step& step) {
    const auto [taken, not_taken] = fork_on(frame_.truth(step.formulas[0]), percent(50));
    basic_block end = builder_.new_block();
    for (const auto& [block, steps] :
         {std::pair(taken, &step.body), std::pair(not_taken, &step.otherwise)}) {
      builder_.move_to(block);
      write(*steps);
      builder_.jump_to(end);
    }
    builder_.move_to(end);
  }

  void loop(const Step& step) {
    tree last = frame_.compute(NOP_EXPR, ssizetype, word(step.formulas[1]));
    frame_.set(step.target, word(step.formulas[0]));
    tree counter = frame_.variable(step.target);
    basic_block behind = builder_.new_block();
    class loop* cycle = alloc_loop();
    place_new_loop(cfun, cycle);
    flow_loop_tree_node_add(builder_.block()->loop_father, cycle);
    cycle->header = create_empty_bb(builder_.block());
    add_bb_to_loop(cycle->header, cycle);
    builder_.jump_to(cycle->header);

    builder_.move_to(cycle->header);
    const auto [body, done] =
        builder_.branch(LE_EXPR, counter, last, percent(step.hint == LoopHint::rare ? 67 : 95));
    Builder(done).jump_to(behind);
    builder_.move_to(body);
    write(step.body);
    builder_.set_location(nest_.location);
    if (step.number != 0)
      frame_.set(step.target,
                 frame_.compute(PLUS_EXPR, ssizetype, counter, ssize_int(step.number)));
    cycle->latch = builder_.jump_to(cycle->header)->src;
    builder_.move_to(behind);
    advise(cycle, step);
  }

  static void advise(class loop* cycle, const Step& step) {
    cycle->safelen = step.hint == LoopHint::independent ? independent_length : plain_length;
    if (step.hint == LoopHint::none) return;
    // Copies of the body take long to compile, and gain little. With a given length of vectors, GCC
    // does not vectorise the remainder again.
    cycle->unroll = 1;
    cfun->has_unroll = true;
    if (step.hint == LoopHint::independent) {
      cycle->simdlen = step.lanes;
      cycle->force_vectorize = cfun->has_force_vectorize_loops = true;
    } else {
      cycle->dont_vectorize = true;
    }
  }

  void share(const Step& step) {
    tree body = declare_for_threads("shared", {ptr_type_node, ssizetype, ssizetype});
    std::vector<Frame::Capture> captures;
    std::int64_t bytes = 0;
    define_function(body, [&](Builder& builder) {
      basic_block prologue = builder.block();
      builder.move_to(builder.new_block());
      Builder(prologue).jump_to(builder.block());
      Frame own(frame_, builder, prologue, parameter_value(0));
      own.set(step.target, parameter_value(1));
      own.set(step.number, parameter_value(2));
      StepWriter(nest_, own, nullptr).write(step.body);
      builder.add(gimple_build_return(NULL_TREE));
      make_single_succ_edge(builder.block(), EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
      captures = own.captures();
      bytes = own.captured_bytes();
    });
    tree block = build_fold_addr_expr(
        make_local(build_array_type_nelts(sizetype, bytes / UNITS_PER_WORD + 1)));
    for (const Frame::Capture& capture : captures)
      builder_.add(gimple_build_assign(captured_place(block, capture), capture.outer));
    builder_.call(
        share_function(),
        {build_fold_addr_expr(body), block, word(step.formulas[0]), word(step.formulas[1]),
         build_int_cst(integer_type_node, step.hint == LoopHint::uneven ? 1 : 0),
         build_int_cst(integer_type_node, nest_.sets_errno ? 1 : 0)});
  }

  const Nest& nest_;
  Frame& frame_;
  Builder& builder_;
  basic_block original_;
  tree allocated_ = NULL_TREE;
};

/// The uses behind the nest of a name from within it, debuggers' included.
void replace_later_uses(tree name, tree replacement,
                        const std::unordered_set<basic_block>& within) {
  std::vector<gimple*> users;
  imm_use_iterator uses;
  use_operand_p use = nullptr;
  FOR_EACH_IMM_USE_FAST(use, uses, name) {
    if (!within.contains(gimple_bb(USE_STMT(use)))) users.push_back(USE_STMT(use));
  }
  for (gimple* user : users) {
    if (replacement == NULL_TREE) {
      gimple_debug_bind_reset_value(user);
    } else {
      ssa_op_iter operands;
      FOR_EACH_PHI_OR_STMT_USE(use, user, operands, SSA_OP_USE) {
        if (USE_FROM_PTR(use) == name) SET_USE(use, replacement);
      }
    }
    update_stmt(user);
  }
}

/// For an original that is left with tiny and overlapping inputs, which would not gain by that.
void keep_from_versioning(const Nest& nest) {
  for (basic_block block : nest.blocks) {
    class loop* loop = block->loop_father;
    if (loop->header == block) loop->safelen = std::max(loop->safelen, plain_length);
  }
}

void merge_results(const Nest& nest, const std::vector<tree>& values, edge from_original,
                   edge from_new) {
  const std::unordered_set<basic_block> within(nest.blocks.begin(), nest.blocks.end());
  std::vector<tree> merged;
  for (const ScalarLink& result : nest.results) {
    merged.push_back(make_ssa_name(TREE_TYPE(result.value)));
    replace_later_uses(result.value, merged.back(), within);
  }
  for (basic_block block : nest.blocks) {
    for (gphi* phi : phis_of(block)) replace_later_uses(gimple_phi_result(phi), NULL_TREE, within);
    for (gimple* statement : statements_of(block)) {
      for (tree name : operand_names(statement, SSA_OP_DEF))
        replace_later_uses(name, NULL_TREE, within);
    }
  }
  for (std::size_t at = 0; at < merged.size(); ++at) {
    gphi* phi = create_phi_node(merged[at], from_new->dest);
    add_phi_arg(phi, nest.results[at].value, from_original, UNKNOWN_LOCATION);
    add_phi_arg(phi, values[at], from_new, UNKNOWN_LOCATION);
  }
}

}  // namespace

void generate(const Nest& nest, const format::nest::Plan& plan) {
  if (!plan.is_for_large_data) keep_from_versioning(nest);
  basic_block start = split_edge(nest.entry);
  basic_block original = split_edge(single_succ_edge(start));
  basic_block end = split_edge(single_succ_edge(nest.blocks.back()));
  remove_edge(single_succ_edge(start));

  Builder builder(start);
  builder.set_location(nest.location);
  Frame frame(plan, builder);
  std::vector<tree> scalars;
  for (tree type : nest.scalar_types) {
    scalars.push_back(make_local(TYPE_MAIN_VARIANT(type)));
    frame.set(nest.fetches.size() + scalars.size() - 1,
              frame.compute(NOP_EXPR, ptr_type_node, build_fold_addr_expr(scalars.back())));
  }
  for (auto [scalar, value] : nest.inputs) builder.assign(scalars[scalar], value);
  StepWriter writer(nest, frame, original);
  // The original must stay within reach until the states of memory have been renamed.
  writer.require(boolean_true_node);
  writer.write(plan.steps);
  writer.release();
  if (nest.request.options.ignores_cost) count_run(builder);
  std::vector<tree> results;
  for (auto [scalar, name] : nest.results) results.push_back(builder.value(scalars[scalar]));
  edge from_original = single_pred_edge(end);
  merge_results(nest, results, from_original, builder.jump_to(end));
  finish_new_code(start, nest.request.options.uses_threads);
}

void write_test(const Nest& nest, const format::nest::Plan& plan, Frame& frame,
                basic_block original) {
  StepWriter(nest, frame, original).write(plan.steps);
}

tree declare_for_threads(const char* suffix, const std::vector<tree>& types) {
  std::vector<tree> parameters;
  std::ranges::transform(types, std::back_inserter(parameters), make_parameter);
  tree function =
      declare_function(current_function_decl, suffix, parameters, make_result(void_type_node));
  // Writing back an old value, where the source stores nothing, could undo another thread's store.
  if (flag_store_data_races != 0) {
    gcc_options options = global_options;
    options.x_flag_store_data_races = 0;
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function) =
        build_optimization_node(&options, &global_options_set);
  }
  return function;
}

void count_run(Builder& builder) {
  varpool_node* counter = varpool_node::get_for_asmname(get_identifier("tbda_rescheduled_runs"));
  if (counter == nullptr || !INTEGRAL_TYPE_P(TREE_TYPE(counter->decl))) return;
  tree type = TREE_TYPE(counter->decl);
  builder.assign(counter->decl, build2(PLUS_EXPR, type, counter->decl, build_one_cst(type)));
}

void finish_new_code(basic_block start, bool uses_threads) {
  // From GCC 14 on, only counts that are there are worked out anew.
  for (basic_block block : all_blocks()) {
    if (!block->count.initialized_p()) block->count = start->count;
  }
  // More variables escape than the early passes found.
  if (uses_threads) pt_solution_reset(&cfun->gimple_df->escaped);
  loops_state_set(LOOPS_NEED_FIXUP);
  mark_virtual_operands_for_renaming(cfun);
  update_ssa(TODO_update_ssa);
  cleanup_tree_cfg();
  execute_update_addresses_taken();
  rebuild_frequencies();
  cgraph_edge::rebuild_edges();
}

}  // namespace tbda::plugin::schedule
