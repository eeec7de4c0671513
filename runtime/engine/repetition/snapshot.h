// The counters of a loop as they were at the start of a span of iterations. What the span adds to
// them can then be added again, for each time that it repeats.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/engine/state.h"

namespace tbda::engine {

/// For the start of an iteration of the innermost loop. The span ends at the start of another. It
/// must be the second run of its records, so that it meets no new sites and contexts.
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
  struct Counter {
    std::uint64_t* place;
    std::uint64_t before;
  };

  struct CarriedEdge {
    Edge* edge;
    std::uint64_t count;
    Distances distances;
  };

  void add(std::initializer_list<std::uint64_t*> places, bool are_new = false);
  void add(Edge& edge, bool is_new);
  Distances::Growth growth_of(const Edge& edge, State& state) const;

  std::int64_t first_iteration_;
  std::uint64_t first_work_;
  std::uint64_t irregularities_;
  std::size_t known_edges_;
  std::int64_t iterations_ = 0;
  std::uint64_t work_ = 0;
  std::vector<Counter> counters_;
  std::vector<CarriedEdge> carried_edges_;
};

}  // namespace tbda::engine
