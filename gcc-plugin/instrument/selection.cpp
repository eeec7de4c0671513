#include "gcc-plugin/instrument/selection.h"

namespace tbda::plugin {
namespace {

bool has_attribute(cgraph_node* node, const char* name) {
  return lookup_attribute(name, DECL_ATTRIBUTES(node->decl)) != NULL_TREE;
}

bool is_resolver(cgraph_node* node) {
  ipa_ref* alias = nullptr;
  FOR_EACH_ALIAS(node, alias) {
    if (alias->referring->ifunc_resolver) return true;
  }
  return false;
}

/// The resolver of an indirect function runs while the program is loaded, before the runtime can.
bool runs_during_loading(cgraph_node* node) {
  static const std::unordered_set<int> reached = [] {
    std::vector<cgraph_node*> pending;
    cgraph_node* function = nullptr;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(function) {
      if (is_resolver(function)) pending.push_back(function);
    }
    std::unordered_set<int> found;
    while (!pending.empty()) {
      function = pending.back();
      pending.pop_back();
      if (!found.insert(function->get_uid()).second) continue;
      for (cgraph_edge* call = function->callees; call != nullptr; call = call->next_callee) {
        pending.push_back(call->callee->ultimate_alias_target());
      }
    }
    return found;
  }();
  return reached.contains(node->get_uid());
}

/// System headers show the bodies of some library functions only when GCC optimises. They stay
/// library calls, so that the result is the same at every level.
bool is_library_copy(cgraph_node* node) {
  return DECL_EXTERNAL(node->decl) && DECL_IN_SYSTEM_HEADER(node->decl) &&
         !has_attribute(node, "always_inline");
}

}  // namespace

bool is_instrumented(cgraph_node* node) {
  return node->has_gimple_body_p() && !node->get_fun()->is_thunk && !has_attribute(node, "naked") &&
         !is_library_copy(node) && !runs_during_loading(node);
}

}  // namespace tbda::plugin
