// Inserts the planned hooks at the very end, so that every analysis sees the function as the source
// wrote it.
#pragma once

#include "gcc-plugin/analysis/hook_plan.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

void remove_event(gimple* call);

/// Adds the statements that compute a GENERIC expression, and returns its GIMPLE value.
tree evaluate(tree expression, gimple_seq* statements);
gimple_seq build_calls(const std::vector<HookCall>& calls, location_t location);

class Emitter : public HookPlan {
 public:
  void commit();

 private:
  void commit_around(gimple* statement);
};

}  // namespace tbda::plugin
