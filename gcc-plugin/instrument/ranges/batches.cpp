#include "gcc-plugin/instrument/ranges/batches.h"

#include "gcc-plugin/instrument/emitter.h"

namespace tbda::plugin {
namespace {

/// Whether an event may wait until after the statement.
bool can_wait_for(gimple* statement) {
  return is_gimple_assign(statement) && !gimple_has_volatile_ops(statement) &&
         !stmt_could_throw_p(cfun, statement);
}

/// Puts one call with the words of all in the place of the last.
void join(const std::vector<gimple*>& calls) {
  if (calls.size() < 2) return;
  std::vector<tree> words;
  for (gimple* call : calls) {
    for (unsigned index = 0; index < gimple_call_num_args(call); ++index) {
      words.push_back(gimple_call_arg(call, index));
    }
  }
  gimple_stmt_iterator last = gsi_for_stmt(calls.back());
  gsi_insert_seq_before(&last, build_calls({append(words)}, gimple_location(calls.back())),
                        GSI_SAME_STMT);
  std::ranges::for_each(calls, remove_event);
}

/// Not where the hook does more than append, or where the life of a name must not grow.
bool can_join(gimple* statement) {
  const std::optional<abi::Word> head = event_head(statement);
  if (!head || abi::op_of(*head) == abi::Op::reallocate) return false;
  for (unsigned index = 0; index < gimple_call_num_args(statement); ++index) {
    tree word = gimple_call_arg(statement, index);
    if (TREE_CODE(word) == SSA_NAME && SSA_NAME_OCCURS_IN_ABNORMAL_PHI(word)) return false;
  }
  return true;
}

}  // namespace

void batch_events() {
  for (basic_block block : all_blocks()) {
    std::vector<gimple*> batch;
    unsigned words = 0;
    for (gimple* statement : statements_of(block)) {
      if (can_wait_for(statement)) continue;
      const bool joins = can_join(statement);
      if (!joins || words + gimple_call_num_args(statement) > abi::max_hook_words) {
        join(std::exchange(batch, {}));
        words = 0;
      }
      if (!joins) continue;
      batch.push_back(statement);
      words += gimple_call_num_args(statement);
    }
    join(batch);
  }
}

}  // namespace tbda::plugin
