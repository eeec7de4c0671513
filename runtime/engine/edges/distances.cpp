#include "runtime/engine/edges/distances.h"

#include <functional>
#include <utility>

namespace tbda::engine {

Distances::Distances(Vector first) : length_(first.size()), rows_(1) {
  for (int copy = 0; copy < 3; ++copy) values_.insert(values_.end(), first.begin(), first.end());
  values_.push_back(0);
}

void Distances::add_other(Vector vector, std::uint64_t count) {
  widen(vector);
  if (is_too_large(vector)) return;

  std::uint32_t index = precedes(recent_, vector) ? recent_ + 1 : 0;
  while (index < rows_ && precedes(index, vector)) ++index;
  if (index == rows_ || !equal(vector, row(index))) {
    if (rows_ < format::max_distances) {
      values_.resize(row_start(rows_ + 1));
      ++rows_;
    }
    std::copy_backward(row(index), row(rows_ - 1), row(rows_));
    *std::ranges::copy(vector, row(index)).out = 0;
    if (rows_ == format::max_distances) largest_listed_ = *row(rows_ - 1);
  }
  row(index)[length_] += count;
  recent_ = index;
}

void Distances::add_line(std::span<std::int64_t> first, std::span<std::int64_t> last,
                         std::uint32_t count) {
  if (equal(first, last.data())) return add(first, count);
  if (std::ranges::lexicographical_compare(last, first)) std::swap(first, last);
  widen(first);
  widen(last);
  if (is_too_large(first)) return;
  const std::span<std::int64_t> step = last;
  for (std::uint32_t entry = 0; entry < length_; ++entry) {
    step[entry] = (last[entry] - first[entry]) / (count - 1);
  }
  for (std::uint32_t next = 0; count > 0; --count) {
    if (next < rows_ && equal(first, row(next))) {
      ++row(next++)[length_];
    } else if (is_too_large(first)) {
      return;
    } else {
      add(first, 1);
      next = recent_ + 1;
    }
    std::ranges::transform(first, step, first.begin(), std::plus());
  }
}

void Distances::change_pending(std::int64_t distance) {
  if (pending_count_ > 0) add({&pending_distance_, 1}, pending_count_);
  pending_distance_ = distance;
  pending_count_ = 1;
}

void Distances::flush() {
  if (pending_count_ > 0) add({&pending_distance_, 1}, std::exchange(pending_count_, 0));
  if (largest_unlisted_ > 0) widen({&largest_unlisted_, 1});
}

/// A vector that has left the list never comes back, so one that `before` lacks is new.
std::uint64_t Distances::gain_of_row(std::uint32_t index, const Distances& before) const {
  const std::int64_t* own = row(index);
  for (std::uint32_t at = 0; at < before.rows_; ++at) {
    if (equal({own, length_}, before.row(at))) return own[length_] - before.row(at)[length_];
  }
  return own[length_];
}

bool Distances::can_repeat(const Distances& before, std::uint64_t pairs, Growth growth) const {
  const std::int64_t most = maximum(growth.entry);
  if (most <= growth.above || most > before.maximum(growth.entry)) return true;
  for (std::uint32_t index = 0; index < rows_; ++index) pairs -= gain_of_row(index, before);
  return pairs == 0;
}

void Distances::repeat(const Distances& before, std::uint64_t times, Growth growth) {
  const auto [entry, above, step] = growth;
  const std::int64_t in_all = static_cast<std::int64_t>(times) * step;
  if (maximum(entry) > std::max(above, before.maximum(entry))) values_[length_ + entry] += in_all;

  std::vector<std::pair<std::vector<std::int64_t>, std::uint64_t>> growing;
  for (std::uint32_t index = 0; index < rows_; ++index) {
    const std::uint64_t gain = gain_of_row(index, before);
    if (row(index)[entry] <= above) {
      row(index)[length_] += times * gain;
    } else if (gain > 0) {
      growing.emplace_back(std::vector(row(index), row(index) + length_), gain);
    }
  }
  for (auto& [vector, gain] : growing) {
    values_[length_ + entry] = std::max(maximum(entry), vector[entry] + in_all);
    for (std::uint64_t time = 0; time < std::min(times, format::max_distances); ++time) {
      vector[entry] += step;
      add(vector, gain);
    }
  }
}

void Distances::store(format::Edge& edge, std::size_t full_length) && {
  flush();
  const auto padded = [&](std::size_t start) {
    format::DistanceVector vector(full_length);
    std::copy_n(values_.begin() + start, length_, vector.end() - length_);
    return vector;
  };
  edge.minimum = padded(0);
  edge.maximum = padded(length_);
  if (length_ == 0) edge.distances.push_back({edge.minimum, edge.count});
  for (std::uint32_t index = 0; index < rows_; ++index) {
    const auto count = static_cast<std::uint64_t>(values_[row_start(index) + length_]);
    edge.distances.push_back({padded(row_start(index)), count});
  }
}

}  // namespace tbda::engine
