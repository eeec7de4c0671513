#include "runtime/engine/distances.h"

namespace tbda::engine {

Distances::Distances(Vector first) : length_(first.size()), rows_(1) {
  for (int copy = 0; copy < 3; ++copy) values_.insert(values_.end(), first.begin(), first.end());
  values_.push_back(0);
}

void Distances::add_other(Vector vector, std::uint64_t count) {
  widen(vector);
  const auto is_after = [&](std::uint32_t index) {
    return std::lexicographical_compare(row(index), row(index) + length_, vector.begin(),
                                        vector.end());
  };
  const bool is_full = rows_ == format::max_distances;
  if (is_full && is_after(rows_ - 1)) return;

  std::uint32_t index = 0;
  while (index < rows_ && is_after(index)) ++index;
  if (index == rows_ || !equal(vector, row(index))) {
    if (!is_full) {
      values_.resize(row_start(rows_ + 1));
      ++rows_;
    }
    std::copy_backward(row(index), row(rows_ - 1), row(rows_));
    *std::ranges::copy(vector, row(index)).out = 0;
  }
  row(index)[length_] += count;
  recent_ = index;
}

void Distances::store(format::Edge& edge, std::size_t full_length) const {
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
