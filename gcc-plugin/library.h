// What the plugin knows of functions whose code it does not see.
#pragma once

#include "gcc-plugin/emitter.h"
#include "gcc-plugin/gcc.h"
#include "gcc-plugin/references.h"

namespace tbda::plugin {

/// All that a call does to memory. Pure mathematics has none of either.
struct Effects {
  std::vector<Reference> references = {};
  std::vector<HookCall> afterwards = {};  // such as the birth of the object that it returns
};

/// Nothing if the effects are unknown.
std::optional<Effects> known_effects(gcall* call);

}  // namespace tbda::plugin
