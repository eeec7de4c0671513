#include "gcc-plugin/instrument/control_events.h"

#include "gcc-plugin/analysis/library/library.h"
#include "gcc-plugin/instrument/selection.h"

namespace tbda::plugin {
namespace {

using abi::Op;

bool is_plain_callee(cgraph_node* callee, const PlainFunctions& plain) {
  enum availability availability = AVAIL_UNSET;
  return callee != nullptr && plain.contains(callee->ultimate_alias_target(&availability)) &&
         availability > AVAIL_INTERPOSABLE;
}

bool calls_only_plain(cgraph_node* node, const PlainFunctions& plain) {
  const InFunction scope(node);
  for (cgraph_edge* call = node->callees; call != nullptr; call = call->next_callee) {
    if (!is_plain_callee(call->callee, plain) && !known_effects(call->call_stmt)) return false;
  }
  return node->indirect_calls == nullptr;
}

/// An indirect call is recognised as one of this function by its address. Naming that would make
/// the compiler emit an inline function that it otherwise need not, so only likely targets do.
tree own_address() {
  tree decl = current_function_decl;
  const cgraph_node* node = cgraph_node::get(decl);
  const bool is_target = node->address_taken || (node->externally_visible && !DECL_COMDAT(decl));
  const bool has_address = !DECL_EXTERNAL(decl) && !DECL_STATIC_CHAIN(decl) &&
                           lookup_attribute("always_inline", DECL_ATTRIBUTES(decl)) == NULL_TREE;
  return is_target && has_address ? build_fold_addr_expr(decl) : word(0);
}

bool is_dispatcher(basic_block block) {
  gimple* last = last_statement(block);
  return last != nullptr && gimple_call_internal_p(last, IFN_ABNORMAL_DISPATCHER);
}

/// Whether an exception or a jump that no event can report leads to this block.
bool is_arrived_at_unseen(basic_block block, const LoopTree& loops) {
  for (edge incoming : *block->preds) {
    if ((incoming->flags & EDGE_EH) != 0) return true;
    if ((incoming->flags & EDGE_ABNORMAL) == 0 || is_dispatcher(block)) continue;
    if (is_dispatcher(incoming->src) || loops.position(incoming->src) != loops.position(block)) {
      return true;
    }
  }
  return false;
}

Op exit_of(edge jump, Position from, const LoopTree& loops) {
  const SourceLoop& loop = loops[from.loop];
  if (!loop.is_marked) {
    const bool decides_to_repeat = find_edge(jump->src, loop.natural->latch) != nullptr;
    return decides_to_repeat ? Op::loop_last : Op::loop_break;
  }
  if (from.phase == Phase::body) return Op::loop_break;
  return from.phase == Phase::head ? Op::loop_done : Op::loop_last;
}

void emit_entries(edge jump, Index loop, Index already_open, const LoopTree& loops,
                  Emitter& emitter) {
  if (loop == already_open) return;
  emit_entries(jump, loops.parent(loop), already_open, loops, emitter);
  const bool resumes = cfun->coroutine_component &&
                       loops.lifted(loops.position(jump->dest), loop).phase != Phase::head &&
                       loops[loop].is_marked;
  emitter.on_edge(jump, event(resumes ? Op::loop_reenter : Op::loop_enter, loop));
}

void emit_transition(edge jump, const LoopTree& loops, Emitter& emitter) {
  Position from = loops.position(jump->src);
  const Position to = loops.position(jump->dest);
  const Index common = loops.common_loop(from.loop, to.loop);
  for (; from.loop != common; from = loops[from.loop].outside) {
    emitter.on_edge(jump, event(exit_of(jump, from, loops), from.loop));
  }
  const bool closes_loop = common != none && loops[common].natural != nullptr &&
                           loops[common].natural->header == jump->dest;
  if (loops.starts_iteration(jump)) {
    emitter.on_edge(jump, event(Op::loop_next, common));
  } else if ((jump->flags & EDGE_DFS_BACK) != 0 && !closes_loop) {
    emitter.on_edge(jump, event(Op::repeat));
  }
  emit_entries(jump, to.loop, common, loops, emitter);
}

}  // namespace

PlainFunctions find_plain_functions() {
  PlainFunctions plain;
  std::vector<cgraph_node*> pending;
  cgraph_node* node = nullptr;
  FOR_EACH_FUNCTION(node) {
    if (is_instrumented(node) && !DECL_EXTERNAL(node->decl)) pending.push_back(node);
  }
  plain.insert(pending.begin(), pending.end());

  while (!pending.empty()) {
    node = pending.back();
    pending.pop_back();
    if (!plain.contains(node) || calls_only_plain(node, plain)) continue;
    plain.erase(node);
    for (cgraph_edge* call : node->collect_callers()) pending.push_back(call->caller);
  }
  return plain;
}

tree emit_arrivals(Index function, const LoopTree& loops, const std::vector<gimple*>& calls,
                   const PlainFunctions& plain, bool needs_token, Emitter& emitter) {
  // An address in the frame tells live activations apart, and is the same when a call repeats.
  const auto new_token = [] {
    return build_fold_addr_expr(create_tmp_var(char_type_node, "tbda_token"));
  };
  tree token = needs_token ? new_token() : word(0);
  const auto resume = [&](basic_block block) {
    if (integer_zerop(token)) token = new_token();
    return event(Op::resume, function, {token, word(loops.position(block).loop)});
  };
  for (basic_block block : all_blocks()) {
    if (is_arrived_at_unseen(block, loops)) emitter.at_start(block, resume(block));
  }
  for (gimple* call : calls) {
    if (!is_gimple_call(call) || gimple_call_noreturn_p(call)) continue;
    tree callee = gimple_call_fndecl(call);
    if (callee == NULL_TREE || !is_plain_callee(cgraph_node::get(callee), plain)) {
      gimple_call_set_must_tail(as_a<gcall*>(call), false);
      emitter.after(call, resume(gimple_bb(call)));
    }
  }
  emitter.at_entry(event(Op::enter, function, {token, own_address()}));
  return token;
}

void emit_transitions(const LoopTree& loops, Emitter& emitter) {
  mark_dfs_back_edges();
  emit_transition(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)), loops, emitter);
  for (basic_block block : all_blocks()) {
    gimple* last = last_statement(block);
    if (last != nullptr && gimple_code(last) == GIMPLE_RETURN)
      emitter.before(last, event(Op::leave));
    if (block->succs == nullptr) continue;
    for (edge jump : *block->succs) {
      if ((jump->flags & EDGE_COMPLEX) == 0 && jump->dest != EXIT_BLOCK_PTR_FOR_FN(cfun)) {
        emit_transition(jump, loops, emitter);
      }
    }
  }
}

}  // namespace tbda::plugin
