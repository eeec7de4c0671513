// Puts the model of each callee in the place of its call.
#pragma once

#include "analyzer/link/draft.h"

namespace tbda::link {

/// The note's links get the barriers, bounds and endings of all callees. Its arrays still have the
/// overlaps that the plugin found. Throws `Unmodelled`.
Draft splice(const Program& program, Index function, Index loop, ColdCalls cold_calls);

/// Each reference of the function stands for itself.
std::vector<std::vector<Source>> own_sources(const Program& program, Index function);

/// The function without its loop's model, as `Draft` describes it.
format::Function outline_of(const format::Function& function, Index loop);

}  // namespace tbda::link
