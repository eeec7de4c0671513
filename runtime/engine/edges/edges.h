// The edges seen so far, and their counts.
#pragma once

#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

#include "runtime/engine/context/contexts.h"
#include "runtime/engine/edges/distances.h"
#include "runtime/engine/time/timeline.h"

namespace tbda::engine {

struct alignas(64) Edge {
  struct Key {
    Word sites;  // source and sink
    const Context* shared;
    const Context* carrier;

    bool operator==(const Key&) const = default;
  };

  std::uint64_t count = 0;
  std::uint64_t region_count = 0;
  std::uint64_t carrier_iterations = 0;
  std::uint64_t latest_iteration = 0;  // its serial number
  Distances distances;
  Key key{};
  Edge* earlier_of_sink = nullptr;
  std::uint64_t further_pairs = 0;                         // those whose sink has had one already
  std::uint64_t latest_sink = 0;                           // its serial number
  std::vector<std::uint64_t> latest_recursive_iterations;  // for each depth of recursion

  void add_pairs(std::uint64_t pairs, bool are_in_region) {
    count += pairs;
    region_count += are_in_region ? pairs : 0;
  }

  /// For a pair whose sink may have several sources of one site.
  void note_sink(std::uint64_t serial) {
    further_pairs += std::exchange(latest_sink, serial) == serial ? 1 : 0;
  }

  /// Of a carrier that is not recursive.
  void count_iteration(std::uint64_t serial) {
    carrier_iterations += std::exchange(latest_iteration, serial) != serial ? 1 : 0;
  }
  void count_iteration(const OpenLoop& carrier);
};

class Edges {
 public:
  Edges() : table_(std::size_t{1} << (64 - shift_)) {}

  /// Adds the edge if it is new. The caller must then count a pair with that distance.
  Edge& find(Index source, Index sink, const Relation& relation) {
    const Edge::Key key{Word{source} << 32 | sink, relation.shared,
                        relation.carrier != nullptr ? relation.carrier->context : nullptr};
    Edge* edge = slot(key);
    return edge != nullptr ? *edge : add(key, relation);
  }

  std::deque<Edge>& all() { return edges_; }

  /// The first in the list of that sink's edges, or null.
  Edge* latest_of(Index sink) {
    return sink < latest_by_sink_.size() ? latest_by_sink_[sink] : nullptr;
  }

  /// After the sites.
  void store(format::Profile& profile) const;

 private:
  Edge*& slot(const Edge::Key& key) {
    constexpr Word golden_ratio = 0x9e3779b97f4a7c15;
    const Word contexts = std::bit_cast<Word>(key.shared) + 3 * std::bit_cast<Word>(key.carrier);
    std::size_t index = (key.sites + (contexts << 8)) * golden_ratio >> shift_;
    while (table_[index] != nullptr && table_[index]->key != key) {
      index = (index + 1) & (table_.size() - 1);
    }
    return table_[index];
  }

  Edge& add(const Edge::Key& key, const Relation& relation);

  unsigned shift_ = 64 - 10;
  std::vector<Edge*> table_;
  std::deque<Edge> edges_;
  std::vector<Edge*> latest_by_sink_;
};

}  // namespace tbda::engine
