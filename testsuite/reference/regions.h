// The executions of regions, each with every value that it reported.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "runtime/format/profile.h"

namespace tbda::reference {

class Regions {
 public:
  void start(format::Index function, format::Index region);
  void report(format::Index parameter, std::int64_t value);

  std::vector<format::RegionRun> runs(const std::vector<format::Function>& functions) const;

 private:
  using Key = std::pair<format::Index, format::Index>;                    // function, region
  using Execution = std::vector<std::pair<format::Index, std::int64_t>>;  // parameter, value

  std::map<Key, std::vector<Execution>> executions_;
  Key latest_;
};

}  // namespace tbda::reference
