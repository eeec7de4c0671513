// Closes the gaps that dead segments leave. It keeps their order, on which the timeline relies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/engine/time/stamp.h"

namespace tbda::engine {

class Renumbering {
 public:
  explicit Renumbering(std::size_t segments) : marks_(segments + 1) {}

  void keep(SegmentId segment) { marks_[segment] = 1; }
  void keep_if(bool is_needed, SegmentId segment) { marks_[segment] |= is_needed ? 1 : 0; }
  bool is_kept(SegmentId segment) const { return (marks_[segment] & 1) != 0; }

  /// Ends the marking.
  void count() {
    kept_before_block_.resize(marks_.size() / block + 1);
    SegmentId total = 0;
    for (std::size_t segment = 0; segment < marks_.size(); ++segment) {
      if (segment % block == 0) kept_before_block_[segment / block] = total;
      const SegmentId kept_in_block = total - kept_before_block_[segment / block];
      total += marks_[segment];
      marks_[segment] |= kept_in_block << 1;
    }
  }

  /// The new number of the first kept segment from this one on.
  SegmentId operator()(SegmentId segment) const {
    return kept_before_block_[segment / block] + (marks_[segment] >> 1);
  }
  Time operator()(Time time) const { return Time::at((*this)(time.segment()), time.offset()); }
  Stamp operator()(Stamp stamp) const { return Stamp::of(stamp.site(), (*this)(stamp.time())); }

 private:
  static constexpr std::size_t block = 128;

  // Whether each segment is kept, and above that bit how many before it in its block are.
  std::vector<std::uint8_t> marks_;
  std::vector<SegmentId> kept_before_block_;
};

}  // namespace tbda::engine
