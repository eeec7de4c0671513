// The affine model of a function's loops, as plain data.
#pragma once

#include <string>
#include <vector>

#include "runtime/format/location.h"

namespace tbda::format {

/// A value that stays the same during one execution of a region.
struct Parameter {
  std::string name;
  bool is_base = false;  // an address: a run keeps its range, but leaves it out of the tuples
  TBDA_STORED(name, is_base)
};

/// A single-entry stretch of a function that holds loops and has a model. Regions do not nest.
struct Region {
  std::vector<Parameter> parameters;
  TBDA_STORED(parameters)
};

struct Model {
  std::vector<Region> regions;
  TBDA_STORED(regions)
};

}  // namespace tbda::format
