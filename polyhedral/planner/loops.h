// Turns bands with shapes into the loops that run them.
#pragma once

#include "polyhedral/planner/band.h"

namespace tbda::polyhedral::planner {

/// Whether some loop would go to threads.
bool can_share(const Band& root, const Body& body);

struct Loops {
  Steps steps;
  Value shared_cycles;  // of the longest invocation of a loop that may go to threads
};

Loops write_loops(const Band& root, Body& body);

}  // namespace tbda::polyhedral::planner
