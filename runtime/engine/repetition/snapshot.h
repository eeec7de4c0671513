// All counters as they were at the start of a span of iterations. What the span adds to them can
// then be added again, for each time that it repeats.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/engine/state.h"

namespace tbda::engine {

/// For the start of an iteration of the innermost loop. The span ends at the start of another.
class Snapshot {
 public:
  explicit Snapshot(State& state);

  /// A measure of what it takes to make one.
  static std::size_t counters_of(State& state);

  /// Ends the span. False if what a repetition would add is not known.
  bool end_span(State& state);

  std::int64_t iterations() const { return iterations_; }
  std::uint64_t work() const { return work_; }

  /// Leaves the state as if the span had run so many times more. Nothing may have happened since.
  void repeat(State& state, std::uint64_t times) const;

 private:
  Distances::Growth growth_of(const Edge& edge, State& state) const;
  const Distances& distances_of(std::size_t edge) const;

  std::int64_t first_iteration_;
  std::uint64_t first_work_;
  std::uint64_t irregularities_;
  std::int64_t iterations_ = 0;
  std::uint64_t work_ = 0;
  std::array<std::vector<std::uint64_t>, 4> counts_;  // of contexts, call sites, sites and edges
  std::vector<Distances> distances_;
  Regions regions_;
};

}  // namespace tbda::engine
