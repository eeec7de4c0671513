// Every local is announced when the function is entered, and the engine forgets it then and again
// when the activation ends, in whatever way. That mention also keeps GCC from sharing stack slots,
// so that only a scope which is entered more than once needs events of its own.
#include "gcc-plugin/instrument/lifetimes.h"

#include "gcc-plugin/analysis/locals.h"

namespace tbda::plugin {
namespace {

bool is_temporary(tree decl) {
  return is_local_in_memory(decl) && VAR_P(decl) && DECL_ARTIFICIAL(decl) && name_of(decl).empty();
}

/// By DECL_UID, the statements that read or write a part of each temporary, or all of it.
std::map<unsigned, std::vector<gimple*>> accesses_of_temporaries() {
  using Accesses = std::map<unsigned, std::vector<gimple*>>;
  const auto note = [](gimple* statement, tree base, tree, void* accesses) {
    base = get_base_address(base);
    if (is_temporary(base))
      (*static_cast<Accesses*>(accesses))[DECL_UID(base)].push_back(statement);
    return false;
  };
  Accesses accesses;
  for (gimple* statement : all_statements()) {
    walk_stmt_load_store_ops(statement, &accesses, note, note);
  }
  return accesses;
}

/// Whether one block sets the temporary member by member, and then uses it once.
bool is_built_for_one_use(tree temporary, const std::vector<gimple*>& accesses) {
  const auto sets_member = [&](gimple* statement) {
    tree member = gimple_assign_single_p(statement) ? gimple_get_lhs(statement) : void_node;
    return gimple_bb(statement) == gimple_bb(accesses.back()) &&
           TREE_CODE(member) == COMPONENT_REF && TREE_OPERAND(member, 0) == temporary &&
           !ref_maybe_used_by_stmt_p(statement, temporary, false);
  };
  return !TREE_ADDRESSABLE(temporary) && accesses.size() > 1 &&
         std::all_of(accesses.begin(), accesses.end() - 1, sets_member);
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

void scope_temporaries() {
  const auto accesses = accesses_of_temporaries();
  for (gimple* statement : all_statements()) {
    if (!gimple_store_p(statement) || gimple_clobber_p(statement)) continue;
    tree temporary = get_base_address(gimple_get_lhs(statement));
    if (!is_temporary(temporary) || ref_maybe_used_by_stmt_p(statement, temporary, false)) continue;
    // Nothing may stand before a call that returns twice.
    if (is_gimple_call(statement) && (gimple_call_flags(statement) & ECF_RETURNS_TWICE) != 0) {
      continue;
    }
    const std::vector<gimple*>& all = accesses.at(DECL_UID(temporary));
    const bool starts_life = gimple_get_lhs(statement) == temporary ||
                             (statement == all.front() && is_built_for_one_use(temporary, all));
    if (!starts_life) continue;
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gsi_insert_before(&at, gimple_build_assign(temporary, end_of_life(TREE_TYPE(temporary))),
                      GSI_SAME_STMT);
  }
}

void emit_lifetimes(const LoopTree& loops, const std::function<gimple*(tree)>& fork_of,
                    Emitter& emitter) {
  const Locals locals = used_locals();
  for (const auto& [uid, local] : locals) {
    gimple* fork = fork_of(local);
    const HookCall birth = extent_event(abi::Op::local, local);
    fork != nullptr ? emitter.after(fork, birth) : emitter.at_entry(birth);
  }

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
