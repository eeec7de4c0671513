#pragma once

#include <boost/pending/disjoint_sets.hpp>
#include <cstddef>

#include "runtime/format/record.h"

namespace tbda::analysis {

/// The numbers below a size, in sets that can be joined.
class Partition {
 public:
  explicit Partition(std::size_t size) : sets_(size) {}

  void join(format::Index a, format::Index b) { sets_.union_set(a, b); }

  /// The same number for all members of a set.
  format::Index leader(format::Index member) { return sets_.find_set(member); }

 private:
  boost::disjoint_sets_with_storage<> sets_;
};

}  // namespace tbda::analysis
