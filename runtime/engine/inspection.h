// For debugging and tests.
#pragma once

#include <string>

#include "runtime/engine/state.h"

namespace tbda::engine {

/// Throws `std::logic_error`, which names the one that does not hold.
void check_invariants(State& state);

/// A time is `segment.offset`, and a stamp `site@time`.
std::string describe(State& state);

}  // namespace tbda::engine
