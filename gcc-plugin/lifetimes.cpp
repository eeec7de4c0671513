// Every local is announced when the function is entered, and the engine forgets it then and again
// when the activation ends, in whatever way. That mention also keeps GCC from sharing stack slots,
// so that only a scope which is entered more than once needs events of its own.
#include "gcc-plugin/lifetimes.h"

namespace tbda::plugin {
namespace {

bool is_local_in_memory(tree decl) {
  return decl != NULL_TREE &&
         (VAR_P(decl) || TREE_CODE(decl) == PARM_DECL || is_result_in_memory(decl)) &&
         auto_var_in_fn_p(decl, current_function_decl) && !is_gimple_reg(decl) &&
         !(VAR_P(decl) && DECL_HARD_REGISTER(decl)) && tree_fits_uhwi_p(DECL_SIZE_UNIT(decl)) &&
         !integer_zerop(DECL_SIZE_UNIT(decl));
}

/// By DECL_UID, for a stable order.
using Locals = std::map<unsigned, tree>;

Locals used_locals() {
  const auto note = [](gimple*, tree operand, tree, void* locals) {
    tree base = get_base_address(operand);
    if (is_local_in_memory(base)) static_cast<Locals*>(locals)->emplace(DECL_UID(base), base);
    return false;
  };
  Locals locals;
  for (basic_block block : all_blocks()) {
    for (gphi* phi : phis_of(block)) walk_stmt_load_store_addr_ops(phi, &locals, note, note, note);
    for (gimple* statement : statements_of(block)) {
      if (gimple_clobber_p(statement)) continue;
      walk_stmt_load_store_addr_ops(statement, &locals, note, note, note);
    }
  }
  return locals;
}

HookCall extent_event(abi::Op op, tree local) {
  return event(op, 0, {build_fold_addr_expr(local), DECL_SIZE_UNIT(local)});
}

}  // namespace

tree forgotten_at(gimple* statement) {
  if (!gimple_store_p(statement)) return NULL_TREE;
  tree target = gimple_get_lhs(statement);
  if (!is_local_in_memory(target)) return NULL_TREE;
  if (gimple_clobber_p(statement)) return ends_life(statement) ? target : NULL_TREE;
  // The gimplifier's temporaries have no scope, and each serves one expression.
  const bool is_temporary = VAR_P(target) && DECL_ARTIFICIAL(target) && name_of(target).empty();
  return is_temporary && !ref_maybe_used_by_stmt_p(statement, target, false) ? target : NULL_TREE;
}

void emit_lifetimes(const LoopTree& loops, Emitter& emitter) {
  const Locals locals = used_locals();
  for (const auto& [uid, local] : locals) emitter.at_entry(extent_event(abi::Op::local, local));

  for (gimple* statement : all_statements()) {
    basic_block block = gimple_bb(statement);
    const bool may_repeat = loops.loop_of(statement) != none || bb_loop_depth(block) > 0 ||
                            (block->flags & BB_IRREDUCIBLE_LOOP) != 0;
    tree local = may_repeat ? forgotten_at(statement) : NULL_TREE;
    if (local != NULL_TREE && locals.contains(DECL_UID(local))) {
      emitter.before(statement, extent_event(abi::Op::forget, local));
    }
  }
}

}  // namespace tbda::plugin
