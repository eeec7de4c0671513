// Where many references meet the same source in each iteration, its relation to the present is
// worked out once. Iterations in a row with equal relations are then counted together.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/engine/bulk/range.h"
#include "runtime/engine/edges/pairs.h"

namespace tbda::engine {

class PairBatch {
 public:
  PairBatch(const Contexts& contexts, Timeline& timeline, PairCounter& counter, unsigned series)
      : contexts_(contexts), timeline_(timeline), counter_(counter), series_(series) {}

  /// Each call is for a later iteration, and has the same sinks as the others up to `finish`.
  void count(Stamp source, std::span<const Range> sinks);
  void finish();

 private:
  const Contexts& contexts_;
  Timeline& timeline_;
  PairCounter& counter_;
  unsigned series_;

  // Of the latest source that was counted in full.
  Index site_ = none;
  const OpenLoop* loop_ = nullptr;
  const Context* shared_ = nullptr;
  bool is_in_region_ = false;
  std::vector<std::int64_t> distance_;
  std::vector<Edge*> edges_;
  std::uint32_t repeats_ = 0;
};

}  // namespace tbda::engine
