// GCC's headers, in the order that they need, and the differences between its versions.
//
// Every header of the plugin includes this first. GCC poisons names that the standard library
// uses, so the standard headers that the plugin needs are listed here, ahead of it.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <variant>
#include <vector>

#include "runtime/abi/hooks.h"
#include "runtime/format/codec.h"
#include "runtime/format/exporter.h"

// clang-format off
#pragma GCC visibility push(default)
#include <gcc-plugin.h>
#include <tree.h>
#include <cp/cp-tree.h>  // for its macros: only cc1plus has its functions
#undef seen_error        // which GCC 15 redirects to one of those
#include <backend.h>
#include <target.h>
#include <gimple.h>
#include <cfghooks.h>
#include <tree-pass.h>
#include <ssa.h>
#include <cgraph.h>
#include <context.h>
#include <diagnostic.h>
#include <file-prefix-map.h>
#include <fold-const.h>
#include <stor-layout.h>
#include <attribs.h>
#include <calls.h>
#include <cfganal.h>
#include <cfgloop.h>
#include <gimple-iterator.h>
#include <gimple-fold.h>
#include <gimple-walk.h>
#include <gimplify.h>
#include <gimplify-me.h>
#include <langhooks.h>
#include <tree-cfg.h>
#include <tree-cfgcleanup.h>
#include <tree-dfa.h>
#include <tree-eh.h>
#include <tree-inline.h>
#include <tree-into-ssa.h>
#include <tree-iterator.h>
#include <tree-ssa.h>
#include <tree-ssa-loop.h>
#include <tree-scalar-evolution.h>
#include <builtins.h>
#include <toplev.h>
#include <bversion.h>
#pragma GCC visibility pop
// clang-format on

namespace tbda::plugin {

using format::Index;
using format::none;

/// Null for an empty block.
inline gimple* last_statement(basic_block block) { return gsi_stmt(gsi_last_nondebug_bb(block)); }

inline bool has_abnormal_or_eh_predecessor(basic_block block) {
  return bb_has_abnormal_pred(block) || bb_has_eh_pred(block);
}

/// Whether the statement marks the end of a local variable's life.
inline bool ends_life(gimple* statement) {
  if (!gimple_clobber_p(statement) || !DECL_P(gimple_assign_lhs(statement))) return false;
#if BUILDING_GCC_MAJOR >= 14
  return gimple_clobber_p(statement, CLOBBER_STORAGE_END);
#elif BUILDING_GCC_MAJOR >= 12
  return gimple_clobber_p(statement, CLOBBER_EOL);
#else
  return true;
#endif
}

/// The value that a variable is given to that end.
inline tree end_of_life(tree type) {
#if BUILDING_GCC_MAJOR >= 14
  return build_clobber(type, CLOBBER_STORAGE_END);
#elif BUILDING_GCC_MAJOR >= 12
  return build_clobber(type, CLOBBER_EOL);
#else
  return build_clobber(type);
#endif
}

/// A result that is returned in registers has no address, even where it is an aggregate.
inline bool is_result_in_memory(tree decl) {
  return TREE_CODE(decl) == RESULT_DECL && aggregate_value_p(decl, current_function_decl) != 0;
}

inline char_span source_line(const char* file, int line) {
#if BUILDING_GCC_MAJOR >= 14
  return global_dc->get_file_cache().get_source_line(file, line);
#else
  return location_get_source_line(file, line);
#endif
}

#if BUILDING_GCC_MAJOR < 12
inline void suppress_warning(tree node) { TREE_NO_WARNING(node) = 1; }
inline void suppress_warning(gimple* statement) { gimple_set_no_warning(statement, true); }
#endif

/// The pointer before any copies: an address, a constant, or a name that was loaded or computed.
inline tree copied_value(tree pointer) {
  while (TREE_CODE(pointer) == SSA_NAME) {
    gimple* definition = SSA_NAME_DEF_STMT(pointer);
    if (!gimple_assign_single_p(definition) || gimple_assign_load_p(definition)) break;
    pointer = gimple_assign_rhs1(definition);
  }
  return pointer;
}

/// Tells GCC of the variables whose addresses a new expression takes.
inline void mark_addresses_taken(tree expression) {
  const auto mark = [](tree* node, int*, void*) -> tree {
    if (TREE_CODE(*node) == ADDR_EXPR) mark_addressable(TREE_OPERAND(*node, 0));
    return NULL_TREE;
  };
  walk_tree(&expression, mark, nullptr, nullptr);
}

/// Empty for a declaration without a name.
inline std::string_view name_of(tree decl) {
  return DECL_NAME(decl) != NULL_TREE ? IDENTIFIER_POINTER(DECL_NAME(decl)) : "";
}

/// Whether the type is a class, or an instance of a template, that a system header calls so.
inline bool is_library_class(tree type, std::string_view name) {
  tree decl = TREE_CODE(type) == RECORD_TYPE ? TYPE_NAME(TYPE_MAIN_VARIANT(type)) : NULL_TREE;
  return decl != NULL_TREE && DECL_P(decl) && name_of(decl) == name && DECL_IN_SYSTEM_HEADER(decl);
}

/// Without PHI nodes, labels and debug statements.
inline std::vector<gimple*> statements_of(basic_block block) {
  std::vector<gimple*> statements;
  for (auto at = gsi_start_nondebug_after_labels_bb(block); !gsi_end_p(at);
       gsi_next_nondebug(&at)) {
    statements.push_back(gsi_stmt(at));
  }
  return statements;
}

/// The current function's blocks, without its entry and exit.
inline std::vector<basic_block> all_blocks() {
  std::vector<basic_block> blocks;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) blocks.push_back(block);
  return blocks;
}

inline std::vector<gimple*> all_statements() {
  std::vector<gimple*> statements;
  for (basic_block block : all_blocks()) {
    const std::vector<gimple*> more = statements_of(block);
    statements.insert(statements.end(), more.begin(), more.end());
  }
  return statements;
}

/// Of the current function, as they are now: a caller may add loops while it goes through them.
inline std::vector<class loop*> innermost_loops() {
  std::vector<class loop*> loops;
  for (class loop* loop : *get_loops(cfun)) {
    if (loop != nullptr && loop_outer(loop) != nullptr && loop->inner == nullptr) {
      loops.push_back(loop);
    }
  }
  return loops;
}

/// Without the virtual one.
inline std::vector<gphi*> phis_of(basic_block block) {
  std::vector<gphi*> phis;
  for (auto at = gsi_start_nonvirtual_phis(block); !gsi_end_p(at); gsi_next_nonvirtual_phi(&at)) {
    phis.push_back(at.phi());
  }
  return phis;
}

/// Gives one of GCC's options another value for a scope.
class Override {
 public:
  Override(int& option, int value) : option_(option), saved_(std::exchange(option, value)) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { option_ = saved_; }

 private:
  int& option_;
  int saved_;
};

/// For a scope, GCC tells accesses apart by their types, as it does when it optimises this unit.
inline Override aliasing_as_optimised() {
  return {flag_strict_aliasing, flag_strict_aliasing || !global_options_set.x_flag_strict_aliasing};
}

/// Makes a function the current one for a scope.
class InFunction {
 public:
  explicit InFunction(cgraph_node* node) { push_cfun(node->get_fun()); }
  InFunction(const InFunction&) = delete;
  InFunction& operator=(const InFunction&) = delete;
  ~InFunction() {
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    pop_cfun();
  }
};

}  // namespace tbda::plugin
