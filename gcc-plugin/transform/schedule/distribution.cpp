#include "gcc-plugin/transform/schedule/distribution.h"

#include "gcc-plugin/transform/schedule/loop_marks.h"

namespace tbda::plugin::schedule {
namespace {

constexpr const char* new_code_mark = "tbda new code";  // no source can spell it
constexpr const char* fence_text = "tbda fence";        // nor assemble this

bool is_fence(gimple* statement) {
  auto* text = dyn_cast<gasm*>(statement);
  return text != nullptr && std::string_view(gimple_asm_string(text)) == fence_text;
}

/// Its stores, and the values that it leaves behind.
int effects_of(class loop* loop) {
  int effects = 0;
  basic_block* blocks = get_loop_body(loop);
  for (basic_block block : std::span(blocks, loop->num_nodes)) {
    for (gimple* statement : statements_of(block))
      effects += gimple_vdef(statement) != NULL_TREE ? 1 : 0;
  }
  free(blocks);
  for (edge exit : get_loop_exit_edges(loop)) effects += std::ssize(phis_of(exit->dest));
  return effects;
}

}  // namespace

void mark_as_new_code(tree function) {
  DECL_ATTRIBUTES(function) =
      tree_cons(get_identifier(new_code_mark), NULL_TREE, DECL_ATTRIBUTES(function));
}

/// The pass leaves a loop alone that holds a statement with side effects.
void fence_new_loops() {
  const bool is_all_new =
      lookup_attribute(new_code_mark, DECL_ATTRIBUTES(current_function_decl)) != NULL_TREE;
  for (class loop* loop : innermost_loops()) {
    if (!(is_all_new || is_marked(loop)) || effects_of(loop) < 2) continue;
    gasm* fence = gimple_build_asm_vec(fence_text, nullptr, nullptr, nullptr, nullptr);
    gimple_asm_set_volatile(fence, true);
    gimple_stmt_iterator start = gsi_after_labels(loop->header);
    gsi_insert_before(&start, fence, GSI_SAME_STMT);
  }
}

void remove_fences() {
  for (gimple* statement : all_statements()) {
    if (!is_fence(statement)) continue;
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gsi_remove(&at, true);
  }
}

}  // namespace tbda::plugin::schedule
