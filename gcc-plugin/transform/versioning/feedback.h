// Feeds a profile back into the optimiser. docs/feedback.md says what a user sees of it.
#pragma once

#include "gcc-plugin/transform/evidence.h"

namespace tbda::plugin::feedback {

/// Versions the innermost loops of the current function. Runs among GCC's loop passes. A loop that
/// no test can clear is declared independent all the same if the share of its iterations that
/// depended on another is below `risk`.
void use_profile(Evidence& evidence, double risk);

}  // namespace tbda::plugin::feedback
