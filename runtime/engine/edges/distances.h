// The distance vectors of one carried edge: the range of each entry, and the smallest vectors.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/format/profile.h"

namespace tbda::engine {

/// Holds only the entries from the carrier inwards, since those before are zero.
class Distances {
 public:
  using Vector = std::span<const std::int64_t>;

  Distances() = default;
  /// Has room for vectors as long as this one, which it does not yet count.
  explicit Distances(Vector first);

  std::uint32_t length() const { return length_; }

  void add(Vector vector, std::uint64_t count) {
    if (vector[0] > largest_listed_) return widen(vector);
    std::int64_t* recent = row(recent_);
    if (equal(vector, recent)) {
      recent[length_] += count;
    } else {
      add_other(vector, count);
    }
  }

  /// For vectors of one entry.
  [[gnu::always_inline]] void add_short(std::int64_t distance) {
    if (distance == pending_distance_) {
      ++pending_count_;
    } else if (distance > largest_listed_) {
      largest_unlisted_ = std::max(largest_unlisted_, distance);
    } else {
      change_pending(distance);
    }
  }

  /// Adds so many evenly spaced vectors, once each. It changes the two ends.
  void add_line(std::span<std::int64_t> first, std::span<std::int64_t> last, std::uint32_t count);

  /// Lists what `add_short` has held back. The next two need that of both.
  void flush();

  /// When a span of iterations repeats, the pairs whose source is older than the repetitions grow
  /// longer each time. Other pairs stay as they are.
  struct Growth {
    std::uint32_t entry = 0;         // that of the span's loop
    std::int64_t above = INT64_MAX;  // they are those in which it is larger than this
    std::int64_t step = 0;
  };

  // These take the vectors as they were before the span.

  /// False if a repetition might change a maximum by an unknown amount. The span has added `pairs`.
  bool can_repeat(const Distances& before, std::uint64_t pairs, Growth growth) const;
  void repeat(const Distances& before, std::uint64_t times, Growth growth);

  void store(format::Edge& edge, std::size_t full_length) &&;

 private:
  bool equal(Vector vector, const std::int64_t* listed) const {
    for (std::uint32_t entry = 0; entry < length_; ++entry) {
      if (vector[entry] != listed[entry]) return false;
    }
    return true;
  }

  void widen(Vector vector) {
    std::int64_t* least = values_.data();
    for (const std::int64_t entry : vector) {
      if (entry < *least) *least = entry;
      if (entry > least[vector.size()]) least[vector.size()] = entry;
      ++least;
    }
  }

  bool precedes(std::uint32_t index, Vector vector) {
    return std::lexicographical_compare(row(index), row(index) + length_, vector.begin(),
                                        vector.end());
  }
  bool is_too_large(Vector vector) {
    return rows_ == format::max_distances && precedes(rows_ - 1, vector);
  }

  std::size_t row_start(std::uint32_t index) const { return 2 * length_ + index * (length_ + 1); }
  std::int64_t* row(std::uint32_t index) { return values_.data() + row_start(index); }
  const std::int64_t* row(std::uint32_t index) const { return values_.data() + row_start(index); }
  std::int64_t maximum(std::uint32_t entry) const {
    return entry < length_ ? values_[length_ + entry] : INT64_MIN;
  }
  std::uint64_t gain_of_row(std::uint32_t index, const Distances& before) const;
  void add_other(Vector vector, std::uint64_t count);

  void change_pending(std::int64_t distance);

  // What `add_short` has not yet put into the rows.
  std::int64_t pending_distance_ = 0;
  std::uint64_t pending_count_ = 0;
  std::int64_t largest_listed_ = INT64_MAX;  // in the first entry; no limit until the list is full
  std::int64_t largest_unlisted_ = 0;

  // Minimum, maximum, and then a row for each listed vector, ascending: its entries and its count.
  std::vector<std::int64_t> values_;
  std::uint32_t length_ = 0;
  std::uint16_t rows_ = 0;
  std::uint16_t recent_ = 0;
};

}  // namespace tbda::engine
