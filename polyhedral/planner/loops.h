// Turns bands with shapes into the loops that run them.
#pragma once

#include "polyhedral/planner/scratch.h"

namespace tbda::polyhedral::planner {

struct Loops {
  Steps steps;
  Value shared_cycles;  // of the longest invocation of a loop that may go to threads
};

Loops write_loops(const Band& root, Body& body, ScratchCopies& copies);

}  // namespace tbda::polyhedral::planner
