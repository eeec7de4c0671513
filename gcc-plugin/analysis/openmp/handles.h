// Finds the handle of an array: the one path by which a loop's text comes to it.
#pragma once

#include "gcc-plugin/analysis/openmp/links.h"
#include "gcc-plugin/analysis/openmp/sharing.h"
#include "gcc-plugin/analysis/openmp/sightings.h"
#include "gcc-plugin/frontend/source_text.h"

namespace tbda::plugin::openmp {

struct FoundHandle {
  format::Handle handle = {};
  std::optional<format::LoopVariable> stand_in =
      {};  // of a component, so that it can have a clause
};

/// `base` is the parameter that the array starts from.
FoundHandle find_handle(const Candidate& loop, const Header& header, const Sharing& sharing,
                        const text::LoopReading& reading, const Speller& speller,
                        Sightings& sightings, Modeller& modeller, Value base);

}  // namespace tbda::plugin::openmp
