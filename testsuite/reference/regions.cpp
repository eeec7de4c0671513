#include "testsuite/reference/regions.h"

#include <algorithm>

namespace tbda::reference {

void Regions::start(format::Index function, format::Index region) {
  latest_ = {function, region};
  executions_[latest_].emplace_back();
}

void Regions::report(format::Index parameter, std::int64_t value) {
  executions_.at(latest_).back().emplace_back(parameter, value);
}

std::vector<format::RegionRun> Regions::runs(const std::vector<format::Function>& functions) const {
  using Values = std::vector<std::optional<std::int64_t>>;
  std::vector<format::RegionRun> runs;
  for (const auto& [key, executions] : executions_) {
    format::RegionRun& run = runs.emplace_back();
    std::tie(run.function, run.region) = key;
    run.executions = executions.size();
    const auto& parameters = functions[run.function].model.regions[run.region].parameters;
    run.hull.resize(parameters.size());

    std::map<Values, std::uint64_t> tuples;
    for (const Execution& execution : executions) {
      Values values(parameters.size());
      for (const auto& [parameter, value] : execution) {
        if (!parameters[parameter].is_base) values[parameter] = value;
        const format::Interval hull = run.hull[parameter].value_or(format::Interval{value, value});
        run.hull[parameter] = {std::min(hull.low, value), std::max(hull.high, value)};
      }
      ++tuples[values];
    }
    for (const auto& [values, count] : tuples) {
      if (run.tuples.size() < format::max_parameter_tuples) run.tuples.push_back({values, count});
    }
  }
  return runs;
}

}  // namespace tbda::reference
