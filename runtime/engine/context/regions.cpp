#include "runtime/engine/context/regions.h"

#include <algorithm>
#include <utility>

#include "runtime/format/validate.h"

namespace tbda::engine {

void Regions::count_tuple(Run& run, const Values& values) {
  std::vector<format::ParameterTuple>& tuples = run.counts.tuples;
  if (run.latest_tuple < tuples.size() && tuples[run.latest_tuple].values == values) {
    ++tuples[run.latest_tuple].executions;
    return;
  }
  const bool is_full = tuples.size() == format::max_parameter_tuples;
  if (is_full && tuples.back().values < values) return;
  auto tuple = std::ranges::lower_bound(tuples, values, {}, &format::ParameterTuple::values);
  if (tuple == tuples.end() || tuple->values != values) tuple = tuples.insert(tuple, {values});
  ++tuple->executions;
  run.latest_tuple = tuple - tuples.begin();
  if (tuples.size() > format::max_parameter_tuples) tuples.pop_back();
}

void Regions::start(const Context& body, Index region) {
  const std::vector<format::Region>& regions = body.notes->model.regions;
  format::require(region < regions.size(), "region");
  Run& run = runs_[{body.counts.function, region}];
  if (run.notes == nullptr) {
    run.notes = &regions[region];
    run.counts.function = body.counts.function;
    run.counts.region = region;
    run.counts.hull.resize(run.notes->parameters.size());
  }
  if (latest_ != nullptr) count_tuple(*latest_, values_);
  values_.assign(run.notes->parameters.size(), std::nullopt);
  ++run.counts.executions;
  latest_ = &run;
}

void Regions::report(Index parameter, std::int64_t value) {
  // A signal handler can start a region while another still reports.
  if (parameter >= values_.size()) return;
  if (!latest_->notes->parameters[parameter].is_base) values_[parameter] = value;
  std::optional<format::Interval>& hull = latest_->counts.hull[parameter];
  hull = hull ? format::Interval{std::min(hull->low, value), std::max(hull->high, value)}
              : format::Interval{value, value};
}

void Regions::end_reports() {
  if (latest_ != nullptr) count_tuple(*std::exchange(latest_, nullptr), values_);
  values_.clear();
}

void Regions::repeat(const Regions& before, std::uint64_t times) {
  for (const auto& [key, earlier] : before.runs_) {
    format::RegionRun& counts = runs_.at(key).counts;
    counts.executions += times * (counts.executions - earlier.counts.executions);
    const std::vector<format::ParameterTuple>& known = earlier.counts.tuples;
    for (format::ParameterTuple& tuple : counts.tuples) {
      const auto old =
          std::ranges::lower_bound(known, tuple.values, {}, &format::ParameterTuple::values);
      const bool is_old = old != known.end() && old->values == tuple.values;
      tuple.executions += times * (tuple.executions - (is_old ? old->executions : 0));
    }
  }
}

void Regions::store(format::Profile& profile) const {
  for (const auto& [key, run] : runs_) {
    Run whole = run;
    if (&run == latest_) count_tuple(whole, values_);
    profile.region_runs.push_back(std::move(whole.counts));
  }
}

}  // namespace tbda::engine
