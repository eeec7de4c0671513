// Closes the gaps that dead segments leave. It keeps their order, on which the timeline relies.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/engine/stamp.h"

namespace tbda::engine {

class Renumbering {
 public:
  explicit Renumbering(std::size_t segments) : kept_(segments / 64 + 1) {}

  void keep(SegmentId segment) { kept_[segment / 64] |= Word{1} << segment % 64; }
  bool is_kept(SegmentId segment) const { return (kept_[segment / 64] >> segment % 64 & 1) != 0; }

  /// Ends the marking.
  void count() {
    SegmentId total = 0;
    kept_before_.reserve(kept_.size());
    for (const Word word : kept_) {
      kept_before_.push_back(total);
      total += std::popcount(word);
    }
  }

  /// The new number of the first kept segment from this one on.
  SegmentId operator()(SegmentId segment) const {
    const Word below = (Word{1} << segment % 64) - 1;
    return kept_before_[segment / 64] + std::popcount(kept_[segment / 64] & below);
  }
  Time operator()(Time time) const { return Time::at((*this)(time.segment()), time.offset()); }
  Stamp operator()(Stamp stamp) const { return Stamp::of(stamp.site(), (*this)(stamp.time())); }

 private:
  std::vector<Word> kept_;
  std::vector<SegmentId> kept_before_;
};

}  // namespace tbda::engine
