#include "gcc-plugin/transform/threads/dispatch.h"

#include "gcc-plugin/analysis/evolution.h"
#include "gcc-plugin/transform/schedule/generator.h"
#include "gcc-plugin/transform/threads/stretches.h"

// clang-format off
#include <tree-ssa-loop-niter.h>
// clang-format on

namespace tbda::plugin::threads {
namespace {

using outline::Carried;

/// As runtime/threads/abi.h describes them.
tree pairs_in_doubt(const WholeLoop& loop, const Slice& slice) {
  std::string pairs;
  for (const format::nest::Doubt& doubt : loop.plan.doubts) {
    for (const Index array : {doubt.first, doubt.second})
      pairs += static_cast<char>(1 + slice.spans.at(array));
  }
  return build_string_literal(pairs.size() + 1, pairs.c_str());
}

tree share_function() {
  return library_function("__tbda_share_whole", integer_type_node,
                          {ptr_type_node, ptr_type_node, ssizetype, ssizetype, integer_type_node,
                           integer_type_node, ptr_type_node, ptr_type_node});
}

gphi* phi_of(const Carried& carried) { return as_a<gphi*>(SSA_NAME_DEF_STMT(carried.slot.value)); }

}  // namespace

basic_block add_dispatch(const WholeLoop& loop, const Slice& slice, location_t location) {
  const outline::LoopState& state = loop.state;
  tree body = build_fold_addr_expr(build_stretch(loop));
  tree inspector =
      slice.spans.empty() ? null_pointer_node : build_fold_addr_expr(build_inspector(loop, slice));

  basic_block start = split_edge(loop_preheader_edge(loop.natural));
  basic_block original = split_edge(single_succ_edge(start));
  edge entry = single_succ_edge(original);
  free_dominance_info(CDI_DOMINATORS);
  remove_edge(single_succ_edge(start));
  Builder builder(start);
  builder.set_location(location);
  std::vector<tree> variables;  // what the original starts with
  for (const Carried& carried : state.carried) {
    variables.push_back(make_local(TYPE_MAIN_VARIANT(TREE_TYPE(carried.slot.value))));
    builder.assign(variables.back(), PHI_ARG_DEF_FROM_EDGE(phi_of(carried), entry));
  }

  schedule::Frame frame(loop.plan, builder);
  schedule::write_test(loop.nest, loop.plan, frame, original);
  tree count = builder.value(build2(MINUS_EXPR, ssizetype,
                                    fold_convert(ssizetype, frame.formula(loop.plan.trips)),
                                    ssize_int(loop.has_results() ? 1 : 0)));
  tree block = build_fold_addr_expr(make_bytes(state.size, state.alignment));
  const auto save = [&](const outline::Slot& slot) {
    builder.assign(slot.within(block), slot.value);
  };
  std::ranges::for_each(state.invariants, save);
  std::ranges::for_each(state.addresses, save);
  for (std::size_t at = 0; at < variables.size(); ++at) {
    const Carried& carried = state.carried[at];
    save({variables[at], carried.slot.offset});
    if (carried.kind != Carried::Kind::induction) continue;
    save({rewrite_to_non_trapping_overflow(unshare_expr(carried.step.value)), carried.step.offset});
  }
  const bool is_uneven = loop.natural->inner != nullptr || loop.effects.has_callees;
  tree has_run = builder.call(share_function(),
                              {body, block, count, ssize_int(loop.cycles),
                               build_int_cst(integer_type_node, is_uneven ? 1 : 0),
                               build_int_cst(integer_type_node, loop.effects.sets_errno ? 1 : 0),
                               inspector, pairs_in_doubt(loop, slice)});
  const auto [ran, declined] =
      builder.branch(NE_EXPR, has_run, integer_zero_node, profile_probability::even());
  Builder(declined).jump_to(original);

  builder.move_to(ran);
  if (loop.nest.request.options.ignores_cost) schedule::count_run(builder);
  for (std::size_t at = 0; at < variables.size(); ++at) {
    const Carried& carried = state.carried[at];
    builder.assign(variables[at], carried.kind == Carried::Kind::induction
                                      ? advanced(variables[at], carried.step.within(block), count)
                                      : carried.slot.within(block));
  }
  builder.jump_to(original);

  builder.move_to(original);
  for (std::size_t at = 0; at < variables.size(); ++at)
    SET_PHI_ARG_DEF(phi_of(state.carried[at]), entry->dest_idx, builder.value(variables[at]));
  // The original may now start anywhere, and has fewer iterations left.
  free_numbers_of_iterations_estimates(loop.natural);
  return start;
}

}  // namespace tbda::plugin::threads
