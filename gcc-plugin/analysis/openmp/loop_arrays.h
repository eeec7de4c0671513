// What the source can say of the arrays in a loop's model: their names, and where they lie.
#pragma once

#include "gcc-plugin/analysis/openmp/links.h"
#include "gcc-plugin/analysis/openmp/sharing.h"
#include "gcc-plugin/analysis/openmp/sightings.h"
#include "gcc-plugin/frontend/source_text.h"

namespace tbda::plugin::openmp {

/// The calls that read memory for the header, ahead of the loop. Each thread makes them again.
std::vector<gimple*> calls_of_header(const Candidate& loop, const Header& header);

/// Those, or any in the loop other than on the way to an end.
bool has_calls(const Candidate& loop, const Header& header, const Extent& extent);

/// Adds them to the model, which has its blocks, and exports those.
void note_arrays(const Candidate& loop, const Header& header, const Sharing& sharing,
                 const text::LoopReading& reading, const Speller& speller, Sightings& sightings,
                 const Linker& linker, Modeller& modeller, format::OpenMpLoop& note);

}  // namespace tbda::plugin::openmp
