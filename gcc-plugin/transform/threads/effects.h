// What the statements of a loop and its callees do to memory.
#pragma once

#include "gcc-plugin/analysis/operations.h"
#include "gcc-plugin/transform/outline/region.h"

namespace tbda::plugin::threads {

struct Effects {
  Operations operations;  // a global that a callee reads is a reference of the call, as a whole
  /// Their callees reach other memory than their own and globals that they read by name. Unless
  /// there are none, `operations` is incomplete.
  std::vector<gcall*> calls_to_inline = {};
  std::int64_t price = 0;        // of all statements, each taken once
  std::int64_t stack_bytes = 0;  // of the callees' variables
  bool sets_errno = false;
  bool has_callees = false;
};

/// Throws `schedule::Declined` unless another thread could run the region in place of this one.
Effects effects_of(const outline::Region& region);

}  // namespace tbda::plugin::threads
