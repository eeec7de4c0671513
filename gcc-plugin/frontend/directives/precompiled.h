// The lowered code of a precompiled header names its directives by number, so their notes must go
// with it. It holds only what the garbage collector owns.
#pragma once

namespace tbda::plugin::directives {

/// Copies the notes that are new to where a precompiled header would store them.
void save_directives();

/// Takes those of the header that the unit has loaded, if any. This must come before the unit adds
/// its own, and no later than the end of parsing.
void restore_directives();

}  // namespace tbda::plugin::directives
