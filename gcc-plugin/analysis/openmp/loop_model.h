// The affine model of one loop, in terms that the source can spell just ahead of it.
#pragma once

#include "gcc-plugin/analysis/openmp/body.h"
#include "gcc-plugin/analysis/openmp/sharing.h"
#include "gcc-plugin/frontend/source_text.h"

namespace tbda::plugin::openmp {

/// The loop's blocks if it can have a model, and else only those of its test.
Extent extent_of(const Candidate& loop, const Body& body);

/// Fills in the model, its arrays and the header's expressions. `note.no_model` must be known.
void note_model(const Candidate& loop, const Extent& extent, const Header& header,
                const Sharing& sharing, const text::LoopReading& reading, const Speller& speller,
                format::OpenMpLoop& note);

}  // namespace tbda::plugin::openmp
