#include "polyhedral/planner/syntax.h"

#include <isl/ast_build.h>

#include <algorithm>

#include "polyhedral/planner/refusal.h"

namespace tbda::polyhedral::planner {

isl::schedule Syntax::leaf(const isl::set& points, std::vector<LoopTraits> loops, Writer write) {
  const std::string name = "L" + std::to_string(leaves_.size());
  leaves_.emplace(name, Leaf{std::move(loops), std::move(write)});
  return isl::schedule::from_domain(named(points, name));
}

Steps Syntax::write(const isl::schedule& schedule) {
  isl::ctx ctx = schedule.ctx();
  isl_options_set_ast_build_atomic_upper_bound(ctx.get(), 1);
  isl_options_set_ast_build_detect_min_max(ctx.get(), 1);
  std::size_t depth = 0;
  for (const auto& [name, leaf] : leaves_) depth = std::max(depth, leaf.loops.size());
  isl::id_list counters(ctx, 0);
  while (counters.size() < depth) {
    const isl::id counter = formulas_.name(none);
    depths_[counter.name()] = counters.size();
    counters = counters.add(counter);
  }
  const isl::ast_build build = isl::manage(isl_ast_build_set_iterators(
      isl::ast_build::from_context(formulas_.context()).release(), counters.release()));
  Steps steps;
  add(build.node_from(schedule), steps);
  return steps;
}

void Syntax::add(const isl::ast_node& node, Steps& steps) {
  if (node.isa<isl::ast_node_block>()) {
    node.as<isl::ast_node_block>().children().foreach (
        [&](const isl::ast_node& child) { add(child, steps); });
  } else if (node.isa<isl::ast_node_for>()) {
    add_loop(node.as<isl::ast_node_for>(), steps);
  } else if (node.isa<isl::ast_node_if>()) {
    const auto choice = node.as<isl::ast_node_if>();
    Step branch{Action::branch, none, {formulas_.of(choice.cond())}};
    add(choice.then_node(), branch.body);
    if (choice.has_else_node()) add(choice.else_node(), branch.otherwise);
    steps.push_back(std::move(branch));
  } else {
    const auto call = node.as<isl::ast_node_user>().expr().as<isl::ast_expr_op>();
    std::vector<Value> coordinates(call.n_arg() - 1);
    for (std::size_t i = 0; i < coordinates.size(); ++i)
      coordinates[i] = formulas_.of(call.arg(i + 1));
    latest_ = &leaves_.at(call.arg(0).as<isl::ast_expr_id>().id().name());
    const Steps more = latest_->write(coordinates);
    steps.insert(steps.end(), more.begin(), more.end());
  }
}

void Syntax::add_loop(const isl::ast_node_for& node, Steps& steps) {
  const isl::id counter = node.iterator().as<isl::ast_expr_id>().id();
  const Index variable = formulas_.new_variable();
  const Value first = formulas_.of(node.init());
  formulas_.bind(counter, formulas_.variable(variable));
  if (node.is_degenerate()) {
    steps.push_back({Action::set, variable, {first}});
    return add(node.body(), steps);
  }
  if (!node.cond().isa<isl::ast_expr_op>())
    throw Refusal{"isl finds no bounds for one of its loops"};
  const auto test = node.cond().as<isl::ast_expr_op>();
  const Value last =
      formulas_.plus(formulas_.of(test.arg(1)), test.isa<isl::ast_expr_op_lt>() ? -1 : 0);
  Step loop{Action::loop, variable, {first, last}};
  loop.number = integer_of(node.inc().as<isl::ast_expr_int>().val());
  add(node.body(), loop.body);

  const LoopTraits& traits = latest_->loops[depths_.at(counter.name())];
  loop.hint = traits.hint;
  loop.lanes = traits.lanes;
  if (traits.work == none) return steps.push_back(std::move(loop));
  steps.push_back(share({first, last}, loop.number, traits, [&](Interval stretch) {
    loop.formulas = {stretch.low, stretch.high};
    return Steps{std::move(loop)};
  }));
}

Step Syntax::share(Interval range, std::int64_t stride, const LoopTraits& traits,
                   const StretchWriter& write) {
  const Value count =
      formulas_.plus(formulas_.quotient(formulas_.subtract(range.high, range.low), stride), 1);
  Step share{Action::share, formulas_.new_variable(), {count, traits.work}};
  share.number = formulas_.new_variable();
  share.hint = traits.is_uneven ? LoopHint::uneven : LoopHint::none;
  const Interval stretch{formulas_.add(range.low, formulas_.variable(share.target), stride),
                         formulas_.add(range.low, formulas_.variable(share.number), stride)};
  share.body = write(stretch);
  return share;
}

}  // namespace tbda::polyhedral::planner
