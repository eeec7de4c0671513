// When the ranges of a stretch can run one after another, rather than iteration by iteration.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/engine/bulk/range.h"

namespace tbda::engine {

/// Whether both stay at the same bytes, or the same scalar.
bool share_one_place(const Range& first, const Range& second);

/// The ranges of a stretch, in the only order in which they could run as wholes.
class RangeOrder {
 public:
  /// Takes them in the order of an iteration. `order` is a guess, and becomes the answer.
  void arrange(std::span<const Range> ranges, std::vector<std::uint32_t>& order);

  std::span<const Range> ranges() const { return ranges_; }

  /// Whether they keep the order of all accesses that could form a pair. Ranges that share one
  /// place count as one.
  bool are_safe(std::uint32_t iterations);

 private:
  /// Neighbours that overlap, and need no test against each other.
  struct Cluster {
    std::span<const Range> ranges;
    std::int64_t begin;
    std::int64_t end;
    bool has_write;
  };

  std::vector<Range> ranges_;
  std::vector<Cluster> clusters_;
};

}  // namespace tbda::engine
