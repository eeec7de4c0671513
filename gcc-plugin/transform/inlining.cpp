#include "gcc-plugin/transform/inlining.h"

// clang-format off
#include <sreal.h>
#include <alloc-pool.h>
#include <symbol-summary.h>
#include <tree-vrp.h>
#if BUILDING_GCC_MAJOR >= 14
#include <ipa-cp.h>
#endif
#include <ipa-prop.h>
#include <ipa-fnsummary.h>
#include <ipa-inline.h>
#include <ipa-utils.h>
// clang-format on

namespace tbda::plugin {
namespace {

bool may_inline(cgraph_edge* call, cgraph_node* callee) {
  tree caller = call->caller->decl;
  tree personality = DECL_FUNCTION_PERSONALITY(callee->decl);
  return cgraph_inline_failed_type(call->inline_failed) != CIF_FINAL_ERROR &&
         !call->call_stmt_cannot_inline_p &&
         (personality == NULL_TREE || DECL_FUNCTION_PERSONALITY(caller) == NULL_TREE ||
          DECL_FUNCTION_PERSONALITY(caller) == personality) &&
         targetm.target_option.can_inline_p(caller, callee->decl) &&
         (is_always_inline(callee->decl) || opts_for_fn(caller) == opts_for_fn(callee->decl));
}

/// The inliner takes a remaining `always_inline` call for an error unless it was once indirect.
/// GCC inlines those later, by when the edges have been rebuilt.
void excuse_remaining_calls(cgraph_node* node) {
  for (cgraph_edge* call = node->callees; call != nullptr; call = call->next_callee) {
    if (call->inline_failed == CIF_OK) {
      excuse_remaining_calls(call->callee);
    } else {
      call->indirect_inlining_edge = 1;
    }
  }
}

}  // namespace

bool is_always_inline(tree function) {
  return lookup_attribute("always_inline", DECL_ATTRIBUTES(function)) != NULL_TREE;
}

bool can_inline(gcall* call) {
  cgraph_edge* link = cgraph_node::get(current_function_decl)->get_edge(call);
  if (link == nullptr || link->callee == nullptr) return false;
  cgraph_node* callee = link->callee->ultimate_alias_target();
  return !callee->calls_comdat_local && tree_inlinable_function_p(callee->decl) &&
         may_inline(link, callee);
}

bool inline_calls(cgraph_node* node, const IsWanted& is_wanted) {
  bool any = false;
  for (cgraph_edge* call = node->callees; call != nullptr; call = call->next_callee) {
    enum availability availability = AVAIL_UNSET;
    cgraph_node* callee = call->callee->ultimate_alias_target(&availability, node);
    if (availability <= AVAIL_INTERPOSABLE || !is_wanted(call->call_stmt, callee) ||
        !may_inline(call, callee)) {
      continue;
    }
    call->inline_failed = CIF_OK;
    DECL_POSSIBLY_INLINED(callee->decl) = 1;
    if (call->callee != callee) call->redirect_callee(callee);
    clone_inlined_nodes(call, true, false, nullptr);
    any = true;
  }
  if (!any) return false;
  node->calls_comdat_local = node->check_calls_comdat_local_p();

  excuse_remaining_calls(node);
  node->remove_all_references();
  optimize_inline_calls(node->decl);
  return true;
}

std::vector<cgraph_node*> callers_first() {
  std::vector<cgraph_node*> order(symtab->cgraph_count);
  order.resize(ipa_reverse_postorder(order.data()));
  return order;
}

}  // namespace tbda::plugin
