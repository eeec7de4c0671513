// The parameter values that regions ran with.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/engine/contexts.h"

namespace tbda::engine {

class Regions {
 public:
  void start(const Context& body, Index region);
  void report(Index parameter, std::int64_t value);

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
  Run* latest_ = nullptr;
  Values values_;  // of the latest execution, whose tuple is counted when the next starts
};

}  // namespace tbda::engine
