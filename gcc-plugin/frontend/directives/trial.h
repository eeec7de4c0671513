// GCC finds most invalid OpenMP only while it lowers the constructs, such as a jump out of a region
// or a variable that `default(none)` lacks. It never sees those that the plugin lowers. So the
// compiler forks, and the child takes the unit as it stands through those passes.
#pragma once

namespace tbda::plugin::directives {

/// Only the first call does anything. If GCC rejects the unit, the process ends with its messages.
/// Otherwise it returns in the compiler, and before that in the child, which ends by itself.
void hold_trial();

/// Whether this is the child, which must leave the code as it is.
bool is_on_trial();

}  // namespace tbda::plugin::directives
