// The variables of `do concurrent`, which gfortran makes temporaries of. Each of its loops is
//
//   i.1 = a; count.2 = (b - a + k) / k; loop { if (count.2 <= 0) goto exit; ...; i.1 += k;
//   count.2-- }
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Variables are known by their numbered names, which is all that their SSA names keep.
struct ConcurrentNest {
  std::string count = {};                 // of the outermost loop
  std::vector<std::string> indices = {};  // the outermost first
  std::vector<int> kinds = {};            // of those
};

/// Whether the loop, a LOOP_EXPR, runs the body of a `do concurrent`.
bool is_concurrent(tree loop);

/// `loops` are the nest at that place, the outermost first.
void note_concurrent_nest(location_t construct, const std::vector<tree>& loops);

/// Null for another loop. The loops that compute a mask have the same place.
const ConcurrentNest* concurrent_nest_at(location_t loop);

/// It stands for what is left of a loop's iterations, or for its place in a mask.
bool is_count(tree variable);

}  // namespace tbda::plugin
