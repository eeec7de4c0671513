// From the accesses of each byte to edges and liveness facts.
#pragma once

#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "runtime/format/profile.h"
#include "testsuite/reference/access.h"

namespace tbda::reference {

/// What happened to a byte or a scalar since its object began.
struct History {
  const Access* last_write = nullptr;
  std::vector<const Access*> reads_since_write;
  std::vector<const Access*> all;
};

class Dependences {
 public:
  /// Reads the profile's contexts, and marks the liveness of its sites.
  explicit Dependences(format::Profile& profile) : profile_(profile) {}

  /// Relates an access to the histories of what it touches, and then adds it to them.
  void add(const Access& sink, const std::vector<History*>& touched);

  void start_region(std::uint64_t time) { region_start_ = time; }

  std::vector<format::Edge> edges() const;

 private:
  struct Relation {
    Index shared = none;
    Index carrier = none;
    Iteration sink_iteration;  // of the carrier
    format::DistanceVector distance;
  };

  struct Occurrences {
    std::map<format::DistanceVector, std::uint64_t> distances;
    std::set<std::uint64_t> sink_times;
    std::set<Iteration> carrier_iterations;
    std::uint64_t region_count = 0;
  };

  using EdgeKey = std::tuple<Index, Index, format::Dependence, Index, Index>;

  std::vector<Index> loops_on_path(Index context) const;
  std::vector<Iteration> folded_loops(const Access& access) const;
  Relation relate(const Access& source, const Access& sink) const;
  std::vector<const Access*> sources(const History& history, const Access& sink) const;
  void add_pair(const Access& source, const Access& sink);
  void mark_replacement(const History& history, const Access& write);
  void mark_liveness(const Access* write, const Access& read);

  format::Profile& profile_;
  std::map<EdgeKey, Occurrences> edges_;
  std::optional<std::uint64_t> region_start_;
};

}  // namespace tbda::reference
