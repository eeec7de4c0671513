// The edges seen so far, and their counts.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "runtime/engine/contexts.h"
#include "runtime/engine/distances.h"
#include "runtime/engine/timeline.h"

namespace tbda::engine {

struct Edge {
  struct Key {
    Word sites;  // source and sink
    const Context* shared;
    const Context* carrier;

    bool operator==(const Key&) const = default;
  };

  Key key;
  std::uint64_t count = 0;
  std::uint64_t region_count = 0;
  std::uint64_t sink_executions = 0;
  std::uint64_t latest_sink = 0;  // its serial number
  std::uint64_t carrier_iterations = 0;
  std::uint64_t latest_iteration = 0;  // its serial number
  Distances distances;
  std::vector<std::uint64_t> latest_recursive_iterations;  // the same, for each depth of recursion

  void add_pairs(std::uint64_t pairs, std::uint64_t region_pairs) {
    count += pairs;
    sink_executions += pairs;
    region_count += region_pairs;
  }

  /// For pairs whose sink spans several cells, since only such a sink can have several.
  void merge_sinks(std::uint64_t pairs, std::uint64_t serial) {
    sink_executions -= latest_sink == serial ? pairs : pairs - 1;
    latest_sink = serial;
  }

  void count_iteration(const OpenLoop& carrier) {
    std::uint64_t& latest =
        carrier.recursion == 0 ? latest_iteration : latest_iteration_at(carrier.recursion);
    carrier_iterations += latest != carrier.iteration_serial ? 1 : 0;
    latest = carrier.iteration_serial;
  }

 private:
  std::uint64_t& latest_iteration_at(std::uint32_t recursion);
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
};

}  // namespace tbda::engine
