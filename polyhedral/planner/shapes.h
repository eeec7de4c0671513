// Chooses the order, the tiles and the kernels of each innermost band, by the cost model.
#pragma once

#include "polyhedral/planner/costs.h"

namespace tbda::polyhedral::planner {

/// The cycles of the whole nest.
struct Times {
  double large = 0;  // on an input of production size
  double small = 0;  // on one that fits the cache

  Times& operator+=(const Times& other);
};

Times time_as_written(const Body& body, const isl::union_map& dependences);

/// Returns what the nest then takes.
Times choose_shapes(Band& root, Body& body);

/// The rows around a band, and then its own in the order of the shape. It has no loops yet.
Sweep sweep_of(const Tasks& tasks, std::span<const Row* const> outer, const Band& band,
               const Shape& shape);

/// As expected of a large input.
double trips_of(const Row& row, const Task& task);

}  // namespace tbda::polyhedral::planner
