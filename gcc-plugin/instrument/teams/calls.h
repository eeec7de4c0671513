// The calls through which a thread waits for another, or learns which it is.
#pragma once

#include "gcc-plugin/analysis/inductions.h"
#include "gcc-plugin/analysis/operations.h"
#include "gcc-plugin/instrument/emitter.h"

namespace tbda::plugin::teams {

/// `__tbda_omp_NAME`, which takes and returns words. Other threads may run within it.
tree runtime_hook(std::string_view name, unsigned parameters);
HookCall hook_call(std::string_view name, std::vector<tree> arguments);

/// The address of a library's function.
tree address_of_function(const std::string& symbol);

/// Replaces the statement. If it has a result, that is now the call's.
void compute_instead(gimple* statement, HookCall call);

/// Lets the loops that may wait for another thread give way to it. It must come before the events
/// of their accesses.
void emit_polls(const LoopTree& loops, const Inductions& inductions, const Operations& operations,
                const format::Function& notes, Emitter& emitter);

/// Has the runtime take locks, and tells it of the other calls that it must know of.
void redirect_library_calls();

/// Null unless the unit starts teams.
tree set_up_call();
void note_team();

}  // namespace tbda::plugin::teams
