// The part of a whole loop that computes the addresses which are in doubt.
#pragma once

#include "gcc-plugin/transform/threads/whole_loop.h"

namespace tbda::plugin::threads {

struct Slice {
  std::map<Index, std::size_t> spans;  // by array in doubt: the number of its span
  /// The accesses to those arrays, each with that number.
  std::multimap<gimple*, std::pair<const Reference*, std::size_t>> watched = {};
  std::unordered_set<gimple*> needed = {};  // with PHI nodes and tests
  std::vector<edge> forced = {};            // the way out of each block whose test is not needed
};

/// Throws `schedule::Declined` if the loop itself may change what its addresses are computed from.
Slice slice_of(const WholeLoop& loop);

}  // namespace tbda::plugin::threads
