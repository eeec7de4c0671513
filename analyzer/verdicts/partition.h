#pragma once

#include <boost/pending/disjoint_sets.hpp>
#include <boost/property_map/vector_property_map.hpp>
#include <cstddef>

#include "runtime/format/record.h"

namespace tbda::analysis {

/// The numbers below a size, in sets that can be joined.
class Partition {
 public:
  explicit Partition(std::size_t size) : sets_(Numbers(size), Numbers(size)) {
    for (format::Index member = 0; member < size; ++member) sets_.make_set(member);
  }

  void join(format::Index a, format::Index b) { sets_.union_set(a, b); }

  /// The same number for all members of a set.
  format::Index leader(format::Index member) { return sets_.find_set(member); }

 private:
  // disjoint_sets_with_storage does not compile after Boost.Graph, except with GCC.
  using Numbers = boost::vector_property_map<format::Index>;

  boost::disjoint_sets<Numbers, Numbers> sets_;
};

}  // namespace tbda::analysis
