// The bytes of some accesses, for asking whether another access could form a pair with them.
#pragma once

#include <algorithm>
#include <vector>

#include "runtime/abi/event.h"

namespace tbda::engine {

struct Interval {
  abi::Word begin = 0;
  abi::Word end = 0;

  bool holds(abi::Word address, abi::Word size) const {
    return address >= begin && address < end && size <= end - address;
  }
};

class ByteSet {
 public:
  void add(Interval bytes) {
    // Neighbours mostly come one after another, and merging them here keeps the sort short.
    const auto recent = std::min<std::ptrdiff_t>(std::ssize(intervals_), 8);
    const bool has_merged = std::any_of(intervals_.rbegin(), intervals_.rbegin() + recent,
                                        [&](Interval& known) { return merge(known, bytes); });
    if (!has_merged && bytes.begin < bytes.end) intervals_.push_back(bytes);
  }

  /// After the last `add`.
  void sort() {
    std::ranges::sort(intervals_, {}, &Interval::begin);
    std::vector<Interval> merged;
    for (const Interval bytes : intervals_) {
      if (merged.empty() || !merge(merged.back(), bytes)) merged.push_back(bytes);
    }
    intervals_ = std::move(merged);
  }

  /// The gap that holds the address, if any does.
  Interval gap_at(abi::Word address) const {
    const auto next = std::ranges::upper_bound(intervals_, address, {}, &Interval::begin);
    return {next == intervals_.begin() ? 0 : next[-1].end,
            next == intervals_.end() ? end_of_memory : next->begin};
  }

 private:
  static constexpr abi::Word end_of_memory = abi::Word{1} << 63;

  static bool merge(Interval& known, Interval bytes) {
    if (bytes.begin > known.end || bytes.end < known.begin) return false;
    known = {std::min(known.begin, bytes.begin), std::max(known.end, bytes.end)};
    return true;
  }

  std::vector<Interval> intervals_;
};

class Footprint {
 public:
  void add(Interval bytes, bool is_write) {
    touched_.add(bytes);
    if (is_write) written_.add(bytes);
  }

  /// After the last `add`.
  void sort() {
    written_.sort();
    touched_.sort();
  }

  /// The room that such an access has at the address, if any. Two reads may share bytes.
  Interval gap_at(abi::Word address, bool is_write) const {
    return (is_write ? touched_ : written_).gap_at(address);
  }

 private:
  ByteSet written_;
  ByteSet touched_;
};

}  // namespace tbda::engine
