// What the plugin knows of functions whose code it does not see. The tables are in library/.
#pragma once

#include "gcc-plugin/analysis/hook_plan.h"
#include "gcc-plugin/analysis/references.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// What a call does to memory. Pure mathematics does nothing. A write whose size is a constant
/// replaces all those bytes, unless the call also reads them. What each thread has for itself is
/// left out: errno, the floating-point environment and the locale.
struct Effects {
  std::vector<Reference> references = {};
  std::vector<HookCall> afterwards = {};  // such as the birth of the object that it returns
  bool is_complete = true;                // otherwise the call may do anything else too

  // For effects that are not complete, yet that a run can see whole:
  tree is_seen = NULL_TREE;   // a condition before the call, under which the references are all
  tree callback = NULL_TREE;  // a function that it calls, which is all that it does besides them
};

/// Gives the call a result if it has none and its effects depend on that.
Effects effects_of(gcall* call);

/// Nothing unless the effects are complete.
std::optional<Effects> known_effects(gcall* call);

/// Whether it is a call for which the effects stand in, so that no proof looks at its callee.
bool is_modelled_call(gimple* statement);

}  // namespace tbda::plugin
