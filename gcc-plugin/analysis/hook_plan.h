// Calls of the runtime's hooks, and where in the current function they belong, as plain data.
#pragma once

#include "gcc-plugin/analysis/types.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// A call of a function of the runtime. Its arguments are GENERIC expressions over GIMPLE values,
/// and are converted to the types of its parameters.
struct HookCall {
  tree hook;
  std::vector<tree> arguments;
  tree result = NULL_TREE;  // an SSA name
};

/// Declares a function of the runtime that throws nothing and never calls back.
tree declare_hook(const char* name, tree result, std::vector<tree> parameters);

/// A placeholder, which touches no memory and later becomes part of a script. Signed operands are
/// sign-extended.
HookCall event(abi::Op op, Index index = 0, std::vector<tree> operands = {});

/// The head, if the statement is an event.
std::optional<abi::Word> event_head(gimple* statement);

/// Whether control can arrive at this call a second time, as at `setjmp`. Nothing may precede it.
bool is_reentry_point(gimple* statement);

/// Calls at one point run in the order in which they were added.
class HookPlan {
 public:
  void at_entry(HookCall call);
  void at_start(basic_block block, HookCall call);
  void before(gimple* statement, HookCall call);
  /// Only where the statement completes normally.
  void after(gimple* statement, HookCall call);
  /// Not on an abnormal or exceptional edge.
  void on_edge(edge jump, HookCall call);

 protected:
  using Calls = std::vector<HookCall>;

  Calls at_entry_;
  std::unordered_map<basic_block, Calls> at_start_;
  std::unordered_map<gimple*, Calls> before_;
  std::unordered_map<gimple*, Calls> after_;
  std::unordered_map<edge, Calls> on_edge_;
};

}  // namespace tbda::plugin
