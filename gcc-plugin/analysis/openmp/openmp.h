// Fills in runtime/format/openmp.h. Nothing here changes the program.
//
// Only what is known to be right is accepted. Each part may object, and the first objection stands:
//
//   frontend/scopes, frontend/text   the function, the jumps and the spelling of the loop
//   header                           its counter, limit and step
//   sharing                          its scalars, and the variables that a clause could name
//   loop_model                       its arrays, for the proof in polyhedral/proof
#pragma once

#include "gcc-plugin/analysis/openmp/candidate.h"

namespace tbda::plugin {

/// For the current function and each of its loops. Needs points-to sets.
void note_openmp(const LoopTree& loops, const Inductions& inductions, const Operations& operations,
                 format::Function& notes);

}  // namespace tbda::plugin
