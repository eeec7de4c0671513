// Finds the stretches of the current function that can have a model.
#pragma once

#include "gcc-plugin/analysis/model/extent.h"
#include "gcc-plugin/analysis/operations.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

struct Obstacle {
  gimple* statement = nullptr;  // null if it is the loop as a whole
  std::string reason;
};

struct Regions {
  std::vector<Extent> extents;
  std::map<Index, Obstacle> obstacles;  // for each loop outside them
};

/// Why no model can describe a call with unknown effects, or a reference; to follow "it".
std::string obstacle_of(gimple* call);
std::string obstacle_of(const Reference& reference);  // empty if one can

Regions find_regions(const LoopTree& loops, const Operations& operations);

}  // namespace tbda::plugin
