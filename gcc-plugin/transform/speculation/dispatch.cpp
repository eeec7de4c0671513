#include "gcc-plugin/transform/speculation/dispatch.h"

#include "gcc-plugin/analysis/evolution.h"
#include "gcc-plugin/analysis/places.h"
#include "gcc-plugin/transform/builder.h"
#include "gcc-plugin/transform/speculation/declarations.h"
#include "runtime/speculation/abi.h"

namespace tbda::plugin::speculation {
namespace {

using outline::Carried;
using outline::LoopState;
using outline::Slot;
using tbda::speculation::Pace;

tree literal(const std::string& text) {
  return build_string_literal(text.size() + 1, text.c_str());
}

std::string place_of(location_t location) {
  return recorded_name(LOCATION_FILE(location)) + ":" + std::to_string(LOCATION_LINE(location));
}

/// Gives the PHI node a new result, and returns it. The old one is left without a definition.
tree rename_result(tree name) {
  auto* phi = as_a<gphi*>(SSA_NAME_DEF_STMT(name));
  gimple_phi_set_result(phi, copy_ssa_name(name, phi));
  return gimple_phi_result(phi);
}

}  // namespace

void add_dispatch(const SpeculativeLoop& loop) {
  const LoopState& state = loop.state;
  class loop* cycle = loop.header->loop_father;
  tree pace = make_bytes(sizeof(Pace), alignof(Pace));
  tree variables = build_fold_addr_expr(make_bytes(state.size, state.alignment));
  tree zero = build_zero_cst(uint64_type_node);
  Builder builder(split_edge(loop_preheader_edge(cycle)));
  builder.set_location(loop.location);
  builder.assign(pace, build_constructor(TREE_TYPE(pace), nullptr));

  edge into_iteration = split_block_after_labels(loop.header);
  basic_block iteration = into_iteration->dest;
  remove_edge(into_iteration);
  gphi* serial = create_phi_node(make_ssa_name(uint64_type_node), loop.header);
  builder.move_to(loop.header);
  const auto [due, not_yet] = builder.branch(EQ_EXPR, gimple_phi_result(serial), zero,
                                             profile_probability::very_unlikely());
  edge skipped = Builder(not_yet).jump_to(iteration);
  builder.move_to(due);
  edge resumed = builder.jump_to(iteration);
  const auto merge = [&](tree result, tree if_skipped, tree if_resumed) {
    tree value = builder.value(if_resumed);
    gphi* phi = create_phi_node(result, iteration);
    add_phi_arg(phi, if_skipped, skipped, UNKNOWN_LOCATION);
    add_phi_arg(phi, value, resumed, UNKNOWN_LOCATION);
    return result;
  };

  const auto save = [&](const Slot& slot) { builder.assign(slot.within(variables), slot.value); };
  std::ranges::for_each(state.invariants, save);
  std::ranges::for_each(state.addresses, save);
  std::vector<tree> before;
  for (const Carried& carried : state.carried) {
    before.push_back(rename_result(carried.slot.value));
    save({before.back(), carried.slot.offset});
    if (carried.kind != Carried::Kind::induction) continue;
    save({rewrite_to_non_trapping_overflow(unshare_expr(carried.step.value)), carried.step.offset});
  }
  tree done = builder.call(runtime_function("speculate"),
                           {build_fold_addr_expr(pace), build_fold_addr_expr(loop.body), variables,
                            literal(loop.sites), literal(place_of(loop.location))});
  for (std::size_t i = 0; i < before.size(); ++i) {
    const Carried& carried = state.carried[i];
    merge(carried.slot.value, before[i],
          carried.kind == Carried::Kind::induction
              ? advanced(before[i], carried.step.within(variables), done)
              : carried.slot.within(variables));
  }
  const Slot granted{zero, offsetof(Pace, serial_iterations)};
  tree left = merge(make_ssa_name(uint64_type_node), gimple_phi_result(serial),
                    granted.within(build_fold_addr_expr(pace)));

  builder.move_to(split_edge(loop_latch_edge(cycle)));
  tree one_less = build2(MINUS_EXPR, uint64_type_node, left, build_one_cst(uint64_type_node));
  add_phi_arg(serial, builder.value(one_less), loop_latch_edge(cycle), UNKNOWN_LOCATION);
  add_phi_arg(serial, zero, loop_preheader_edge(cycle), UNKNOWN_LOCATION);
}

}  // namespace tbda::plugin::speculation
