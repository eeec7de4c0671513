#include "gcc-plugin/transform/speculation/copier.h"

#include "gcc-plugin/transform/outline/state.h"
#include "gcc-plugin/transform/speculation/declarations.h"

namespace tbda::plugin::speculation {
namespace {

using outline::blank_copy;
using outline::CallKind;
using outline::portable_type;

std::vector<tree> parameters_of(tree decl) {
  std::vector<tree> parameters;
  for (tree each = DECL_ARGUMENTS(decl); each != NULL_TREE; each = DECL_CHAIN(each)) {
    parameters.push_back(each);
  }
  return parameters;
}

tree declare_copy(tree original) {
  std::vector<tree> parameters{make_parameter(ptr_type_node)};
  for (tree each : parameters_of(original)) {
    parameters.push_back(make_parameter(portable_type(TREE_TYPE(each))));
  }
  tree result = make_result(portable_type(TREE_TYPE(DECL_RESULT(original))));
  DECL_BY_REFERENCE(result) = DECL_BY_REFERENCE(DECL_RESULT(original));
  return declare_speculative(original, parameters, result);
}

/// Gives a parameter, or the pointer to a result in memory, the value that the copy was called
/// with.
void pass_on(function* callee, tree original, tree copy, Operands& operands, Builder& builder) {
  tree value = is_gimple_reg(copy) ? get_or_create_ssa_default_def(cfun, copy) : copy;
  if (!is_gimple_reg(original)) {
    operands.write(original, [&](tree place) { builder.assign(place, value); });
  } else if (tree name = ssa_default_def(callee, original)) {
    operands.define(name, value);
  }
}

/// GCC expects a value that is returned in memory to be the function's own result.
void return_through_result(greturn* exit, Builder& builder) {
  tree result = DECL_RESULT(current_function_decl);
  tree value = gimple_return_retval(exit);
  if (value == NULL_TREE || DECL_BY_REFERENCE(result)) return;
  if (aggregate_value_p(result, current_function_decl) == 0) return;
  builder.assign(result, value);
  gimple_return_set_retval(exit, result);
}

}  // namespace

tree Copies::copy_of(function* callee) {
  if (const auto known = callees_.find(callee); known != callees_.end()) return known->second;
  tree copy = callees_[callee] = declare_copy(callee->decl);
  define_function(copy, [&](Builder& builder) {
    Copier copier(builder, *this, parameter_value(0));
    tree parameter = DECL_ARGUMENTS(copy);
    for (tree original : parameters_of(callee->decl)) {
      parameter = DECL_CHAIN(parameter);
      pass_on(callee, original, parameter, copier.operands(), builder);
    }
    if (DECL_BY_REFERENCE(DECL_RESULT(copy))) {
      pass_on(callee, DECL_RESULT(callee->decl), DECL_RESULT(copy), copier.operands(), builder);
    }
    copier.copy(outline::region_of(callee));
  });
  return copy;
}

void Copier::omit(const std::unordered_set<tree>& names,
                  const std::function<void(gimple*)>& replace) {
  for (tree name : names) omitted_[name] = replace;
}

void Copier::copy(const outline::Region& region) {
  countdown_ = make_local(integer_type_node);
  builder_.assign(countdown_, build_int_cst(integer_type_node, tbda::speculation::poll_interval));
  copy_blocks(region, operands_);
}

void Copier::leave(Builder& there) { there.call(runtime_function("spec_leave"), {}); }

/// On stale data an inner loop may never end.
void Copier::start_iteration() {
  builder_.assign(countdown_, build2(MINUS_EXPR, integer_type_node, countdown_, integer_one_node));
  const auto [due, not_yet] =
      builder_.branch(EQ_EXPR, countdown_, integer_zero_node, profile_probability::very_unlikely());
  builder_.move_to(due);
  builder_.call(runtime_function("spec_poll"), {});
  builder_.assign(countdown_, build_int_cst(integer_type_node, tbda::speculation::poll_interval));
  builder_.jump_to(not_yet);
  builder_.move_to(not_yet);
}

void Copier::copy_statement(gimple* statement) {
  builder_.set_location(gimple_location(statement));
  tree target = gimple_get_lhs(statement);
  if (const auto omitted = omitted_.find(target); omitted != omitted_.end()) {
    return omitted->second(statement);
  }
  if (auto* call = dyn_cast<gcall*>(statement)) return copy_call(call);

  gimple* copy = blank_copy(statement);
  const unsigned operands = is_a<gswitch*>(statement) ? 1 : gimple_num_ops(statement);
  for (unsigned i = target != NULL_TREE ? 1 : 0; i < operands; ++i) {
    gimple_set_op(copy, i, operands_.read(gimple_op(statement, i)));
  }
  if (auto* exit = dyn_cast<greturn*>(copy)) return_through_result(exit, builder_);
  if (target == NULL_TREE) return builder_.add(copy);
  operands_.write(target, [&](tree place) {
    gimple_assign_set_lhs(copy, place);
    if (gimple_assign_single_p(statement)) {
      copy = gimple_build_assign(place, gimple_assign_rhs1(copy));
    }
    builder_.add(copy);
  });
}

void Copier::copy_call(gcall* call) {
  std::vector<tree> arguments;
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    arguments.push_back(operands_.read(gimple_call_arg(call, i)));
  }
  const CallKind kind = outline::kind_of(call);
  if (kind == CallKind::move || kind == CallKind::fill) return copy_bytes(call, arguments);

  gcall* copy =
      kind == CallKind::visible ? call_copy(call, arguments) : as_a<gcall*>(blank_copy(call));
  if (kind == CallKind::harmless) {
    for (unsigned i = 0; i < arguments.size(); ++i) gimple_call_set_arg(copy, i, arguments[i]);
    gimple_call_set_ctrl_altering(copy, false);
    gimple_call_reset_alias_info(copy);
  }
  const auto add = [&](tree place) {
    gimple_call_set_lhs(copy, place);
    builder_.add(copy);
  };
  tree target = gimple_call_lhs(call);
  if (kind == CallKind::visible && DECL_BY_REFERENCE(DECL_RESULT(outline::callee_of(call)->decl))) {
    // The callee constructs its result in place, and so through the buffer.
    gimple_call_set_return_slot_opt(copy, true);
    add(target == NULL_TREE ? make_local(gimple_call_return_type(copy))
                            : operands_.in_place(target));
  } else {
    operands_.write(target, add);
  }
}

gcall* Copier::call_copy(gcall* call, const std::vector<tree>& arguments) {
  tree callee = copies_.copy_of(outline::callee_of(call));
  auto_vec<tree> values;
  values.safe_push(windows_);
  tree parameter = DECL_ARGUMENTS(callee);
  for (tree argument : arguments) {
    parameter = DECL_CHAIN(parameter);
    tree type = TREE_TYPE(parameter);
    values.safe_push(is_gimple_reg_type(type) ? builder_.value(fold_convert(type, argument))
                                              : argument);
  }
  return gimple_build_call_vec(callee, values);
}

void Copier::copy_bytes(gcall* call, std::vector<tree> arguments) {
  Sites& sites = copies_.sites();
  const bool is_move = outline::kind_of(call) == CallKind::move;
  const std::size_t first_site = sites.letters().size();
  if (is_move) sites.add(sites.kind_of_load(gimple_call_arg(call, 1)));
  sites.add(SiteKind::store);
  tree destination = arguments.front();
  arguments.insert(arguments.begin(), size_int(first_site));
  builder_.call(runtime_function(is_move ? "spec_move" : "spec_fill"), arguments);
  if (tree target = gimple_call_lhs(call)) {
    operands_.write(target, [&](tree place) { builder_.assign(place, destination); });
  }
}

}  // namespace tbda::plugin::speculation
