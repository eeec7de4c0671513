// The invocations that are under way in one thread, with their iterations and pairs so far.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "analyzer/limit/history.h"
#include "analyzer/limit/tally.h"

namespace tbda::limit {

/// Which hazard of a loop a pair of references is. All references to a hidden state count as one.
class Watchlist {
 public:
  Watchlist(const graph::Run& run, const std::map<graph::LoopId, Tally>& tallies);

  bool is_source(graph::ReferenceId id) const { return id < is_source_.size() && is_source_[id]; }
  graph::ReferenceId id_of_state(std::string_view name) const;
  std::optional<std::uint32_t> hazard(graph::LoopId loop, graph::ReferenceId source,
                                      graph::ReferenceId sink) const;

 private:
  std::vector<bool> is_source_;
  std::map<std::string_view, graph::ReferenceId> states_;
  std::map<std::array<std::uint32_t, 3>, std::uint32_t> hazards_;
};

class OpenLoops {
 public:
  OpenLoops(const Watchlist& watchlist, std::map<graph::LoopId, Tally>& tallies)
      : watchlist_(watchlist), tallies_(tallies) {}

  std::size_t depth() const { return loops_.size(); }
  graph::LoopId innermost() const { return loops_.back().id; }

  void enter(graph::LoopId id, std::uint64_t now) { loops_.push_back({id, now, {}}); }
  void advance(std::uint64_t now);

  /// An iteration that does not count is a failed test, whose time goes to the one before it.
  void leave(std::uint64_t now, bool counts_iteration);

  /// Equal for two times exactly if they have the same carrier, now and later.
  std::size_t carrier_key(std::uint64_t time) const;

  void relate(const Touch& source, const Touch& sink);

 private:
  struct Loop {
    graph::LoopId id;
    std::uint64_t entry;
    Invocation invocation;
  };

  /// How many of the open invocations hold the time.
  std::size_t level_of(std::uint64_t time) const;
  bool is_carried(std::uint64_t time, std::size_t level) const;

  const Watchlist& watchlist_;
  std::map<graph::LoopId, Tally>& tallies_;
  std::vector<Loop> loops_;
};

}  // namespace tbda::limit
