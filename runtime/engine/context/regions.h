// The parameter values that regions ran with.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/engine/context/contexts.h"

namespace tbda::engine {

class Regions {
 public:
  void start(const Context& body, Index region);
  void report(Index parameter, std::int64_t value);

  /// The parameters that follow are not those of the region that started last.
  void end_reports();

  /// Adds what has been counted since `before` so many times more.
  void repeat(const Regions& before, std::uint64_t times);

  void store(format::Profile& profile) const;

 private:
  using Values = std::vector<std::optional<std::int64_t>>;

  struct Run {
    const format::Region* notes = nullptr;
    format::RegionRun counts;
    std::size_t latest_tuple = 0;
  };

  static void count_tuple(Run& run, const Values& values);

  std::map<std::pair<Index, Index>, Run> runs_;  // by function and region
  Run* latest_ = nullptr;                        // in a copy, that of the original
  Values values_;  // of the latest execution, whose tuple is counted when the next starts
};

}  // namespace tbda::engine
