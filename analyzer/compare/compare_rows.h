// The table of one region's edges: what GCC, isl and the run each say.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "analyzer/compare/comparison.h"

namespace tbda::report {

struct CompareRow {
  enum class Rank : std::uint8_t { disagreement, never_exercised, refuted, exercised };

  Rank rank;
  std::array<std::string, 6> cells;
  std::string remedy = {};
  std::array<std::string, 2> storage = {};  // at its ends
};

inline const std::array<std::string, 6> compare_headings{"edge", "lines", "loop",
                                                         "GCC",  "isl",   "run"};

/// The most urgent first, and each text once.
std::vector<CompareRow> compare_rows(const graph::Program& program,
                                     const analysis::ComparedRegion& region, bool with_uncarried);

/// With one row in the place of many that a loop carries: those that never ran for one reason, or
/// that ran and are of one kind on the same storage.
std::vector<CompareRow> summarised(const std::vector<CompareRow>& rows);

}  // namespace tbda::report
