#include "gcc-plugin/transform/builder.h"

namespace tbda::plugin {

tree function_type(tree result, std::vector<tree> parameters) {
  return build_function_type_array(result, static_cast<int>(parameters.size()), parameters.data());
}

tree library_function(const char* name, tree result, const std::vector<tree>& parameters) {
  if (cgraph_node* known = cgraph_node::get_for_asmname(get_identifier(name))) return known->decl;
  tree decl = build_fn_decl(name, function_type(result, parameters));
  SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
  return decl;
}

void Builder::add(gimple* statement) {
  gimple_set_location(statement, location_);
  suppress_warning(statement);  // the user did not write this
  gimple_stmt_iterator end = gsi_last_bb(block_);
  gsi_insert_after(&end, statement, GSI_NEW_STMT);
}

tree Builder::value(tree expression) {
  expression = unshare_expr(expression);
  mark_addresses_taken(expression);
  gimple_stmt_iterator end = gsi_last_bb(block_);
  return force_gimple_operand_gsi(&end, expression, true, NULL_TREE, false, GSI_CONTINUE_LINKING);
}

void Builder::assign(tree target, tree expression) {
  const bool is_scalar = is_gimple_reg_type(TREE_TYPE(target));
  add(gimple_build_assign(unshare_expr(target), is_scalar ? value(expression) : expression));
}

tree Builder::call(tree function, const std::vector<tree>& arguments) {
  auto_vec<tree> values;
  tree parameter = TYPE_ARG_TYPES(TREE_TYPE(function));
  for (tree argument : arguments) {
    values.safe_push(value(fold_convert(TREE_VALUE(parameter), argument)));
    parameter = TREE_CHAIN(parameter);
  }
  gcall* statement = gimple_build_call_vec(function, values);
  gimple_call_set_ctrl_altering(statement, gimple_call_noreturn_p(statement));
  tree type = TREE_TYPE(TREE_TYPE(function));
  if (!VOID_TYPE_P(type)) gimple_call_set_lhs(statement, make_ssa_name(type));
  add(statement);
  return gimple_call_lhs(statement);
}

basic_block Builder::new_block() const {
  basic_block made = create_empty_bb(block_);
  add_bb_to_loop(made, block_->loop_father);
  return made;
}

edge Builder::jump_to(basic_block target) const {
  return make_single_succ_edge(block_, target, EDGE_FALLTHRU);
}

std::pair<basic_block, basic_block> Builder::branch(tree_code comparison, tree left, tree right,
                                                    profile_probability if_true) {
  left = value(left);
  right = value(right);
  add(gimple_build_cond(comparison, left, right, NULL_TREE, NULL_TREE));
  const auto successor = [&](int flag, profile_probability probability) {
    edge jump = make_edge(block_, new_block(), flag);
    jump->probability = probability;
    jump->dest->count = jump->count();
    return jump->dest;
  };
  return {successor(EDGE_TRUE_VALUE, if_true), successor(EDGE_FALSE_VALUE, if_true.invert())};
}

tree make_local(tree type) {
  tree local = create_tmp_var_raw(type);
  gimple_add_tmp_var(local);
  TREE_ADDRESSABLE(local) = 1;
  suppress_warning(local);
  return local;
}

tree make_bytes(unsigned size, unsigned alignment) {
  tree bytes = make_local(build_array_type_nelts(char_type_node, std::max(size, 1U)));
  SET_DECL_ALIGN(bytes, alignment * BITS_PER_UNIT);
  DECL_USER_ALIGN(bytes) = 1;
  return bytes;
}

tree make_parameter(tree type) {
  tree parameter = build_decl(UNKNOWN_LOCATION, PARM_DECL, NULL_TREE, type);
  DECL_ARG_TYPE(parameter) = type;
  DECL_ARTIFICIAL(parameter) = 1;
  return parameter;
}

tree make_result(tree type) {
  tree result = build_decl(UNKNOWN_LOCATION, RESULT_DECL, NULL_TREE, type);
  DECL_ARTIFICIAL(result) = 1;
  DECL_IGNORED_P(result) = 1;
  return result;
}

tree declare_function(tree origin, const char* suffix, const std::vector<tree>& parameters,
                      tree result) {
  std::vector<tree> types;
  types.reserve(parameters.size());
  for (tree parameter : parameters) types.push_back(TREE_TYPE(parameter));
  tree returned = DECL_BY_REFERENCE(result) ? TREE_TYPE(TREE_TYPE(result)) : TREE_TYPE(result);
  tree decl =
      build_decl(DECL_SOURCE_LOCATION(origin), FUNCTION_DECL,
                 clone_function_name_numbered(origin, suffix), function_type(returned, types));
  SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
  TREE_STATIC(decl) = 1;
  TREE_USED(decl) = 1;
  TREE_NOTHROW(decl) = 1;
  DECL_ARTIFICIAL(decl) = 1;
  DECL_IGNORED_P(decl) = 1;
  DECL_FUNCTION_SPECIFIC_TARGET(decl) = DECL_FUNCTION_SPECIFIC_TARGET(origin);
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION(decl) = DECL_FUNCTION_SPECIFIC_OPTIMIZATION(origin);
  DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT(decl) = 1;

  DECL_RESULT(decl) = result;
  DECL_CONTEXT(result) = decl;
  tree* link = &DECL_ARGUMENTS(decl);
  for (tree parameter : parameters) {
    DECL_CONTEXT(parameter) = decl;
    *link = parameter;
    link = &DECL_CHAIN(parameter);
  }
  return decl;
}

void define_function(tree decl, const std::function<void(Builder&)>& write) {
  push_cfun(nullptr);
  basic_block first = init_lowered_empty_function(decl, true, profile_count::uninitialized());
  remove_edge(single_succ_edge(first));
  Builder builder(first);
  write(builder);

  loops_state_set(LOOPS_NEED_FIXUP);
  mark_virtual_operands_for_renaming(cfun);
  cleanup_tree_cfg(TODO_update_ssa);
  update_ssa(TODO_update_ssa);
  if (opt_for_fn(decl, optimize) != 0) {
    execute_update_addresses_taken();
    loop_optimizer_init(LOOPS_NORMAL);
    scev_initialize();
    tree_estimate_probability(false);
    profile_status_for_fn(cfun) = PROFILE_GUESSED;
    scev_finalize();
    loop_optimizer_finalize();
  }
  if (flag_checking != 0) verify_gimple_in_cfg(cfun, true);
  free_dominance_info(CDI_DOMINATORS);
  free_dominance_info(CDI_POST_DOMINATORS);
  cgraph_node::add_new_function(decl, true);
  cgraph_node::get(decl)->force_output = false;
  cgraph_edge::rebuild_edges();
  pop_cfun();
}

tree parameter_value(unsigned position) {
  tree parameter = chain_index(static_cast<int>(position), DECL_ARGUMENTS(current_function_decl));
  return get_or_create_ssa_default_def(cfun, parameter);
}

}  // namespace tbda::plugin
