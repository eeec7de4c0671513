// The static edges of one loop, grouped by what the run showed of them and by their remedy.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analyzer/compare/compare_rows.h"

namespace tbda::report {

struct EdgeGroup {
  /// "disagrees", "exercised", "refuted" (a pair that only GCC assumes), or the reason why they
  /// were never exercised.
  std::string_view outcome;
  std::string remedy;
  std::size_t edges = 0;
  std::vector<CompareRow> rows;  // fewer, if some edges read alike
};

/// The edges that the loop carries, and any other in its own body that disagrees with the run.
/// `loop` is its index in its function. The most urgent group first, and then the largest.
std::vector<EdgeGroup> edge_groups(const graph::Program& program,
                                   const analysis::ComparedRegion& region, format::Index loop);

}  // namespace tbda::report
