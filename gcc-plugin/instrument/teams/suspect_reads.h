// Finds the reads of a private copy that nothing has written, and those of a variable whose last
// value stayed in a copy. A run does not see registers, so the code keeps a flag: it is set where
// the value is lost, cleared at each write, and tested at the reads that could come first.
#pragma once

#include "gcc-plugin/analysis/operations.h"
#include "gcc-plugin/frontend/directives/placeholders.h"

namespace tbda::plugin::teams {

/// `start` is a `blank` or a `lost`. Returns the
/// tests, which are placeholders.
std::vector<gimple*> add_read_tests(const directives::Placeholder& start,
                                    const Operations& operations, Places& places,
                                    format::Directive& note);

}  // namespace tbda::plugin::teams
