// What the source can say of the arrays in a loop's model: their names, and where they lie.
#pragma once

#include "gcc-plugin/analysis/openmp/links.h"
#include "gcc-plugin/analysis/openmp/sharing.h"
#include "gcc-plugin/analysis/openmp/sightings.h"
#include "gcc-plugin/frontend/source_text.h"

namespace tbda::plugin::openmp {

/// Other than on the way to an end.
bool has_calls(const Candidate& loop, const Extent& extent);

/// Adds them to the model, which has its blocks, and exports those.
void note_arrays(const Candidate& loop, const Header& header, const Sharing& sharing,
                 const text::LoopReading& reading, const Speller& speller, Sightings& sightings,
                 const Linker& linker, Modeller& modeller, format::OpenMpLoop& note);

}  // namespace tbda::plugin::openmp
