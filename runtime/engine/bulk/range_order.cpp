#include "runtime/engine/bulk/range_order.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace tbda::engine {
namespace {

std::int64_t size_of(const Range& range) { return static_cast<std::int64_t>(range.site->size); }

/// Keeps the arithmetic below far from overflow.
bool is_moderate(const Range& range) {
  constexpr std::int64_t large = std::int64_t{1} << 40;
  return range.first < Word{1} << 60 && range.site->size < large && range.stride < large &&
         range.stride > -large;
}

struct ByteSpan {
  std::int64_t begin;
  std::int64_t end;

  ByteSpan(const Range& range, std::uint32_t iterations) {
    const auto first = static_cast<std::int64_t>(range.first);
    const std::int64_t last = first + range.stride * (iterations - 1);
    begin = std::min(first, last);
    end = std::max(first, last) + size_of(range);
  }

  bool meets(std::int64_t from, std::int64_t to) const { return begin < to && from < end; }
};

bool can_run_in_sequence(const Range& first, const Range& second, std::uint32_t iterations) {
  const ByteSpan first_extent(first, iterations);
  const ByteSpan second_extent(second, iterations);
  if (!first_extent.meets(second_extent.begin, second_extent.end)) return true;
  const std::int64_t period = std::gcd(first.stride, second.stride);
  if (period == 0) return share_one_place(first, second);

  // Wherever the two stand, the second is this far beyond the first, give or take whole periods.
  const std::int64_t phase =
      (static_cast<std::int64_t>(second.first - first.first) % period + period) % period;
  if (phase >= size_of(first) && period - phase >= size_of(second)) return true;
  return first.stride == second.stride && phase == 0 && size_of(first) <= period &&
         size_of(second) <= period;
}

/// Of the writes among `first`, and all of `second`.
bool can_run_in_sequence(std::span<const Range> first, std::span<const Range> second,
                         std::uint32_t iterations) {
  return std::ranges::all_of(first, [&](const Range& write) {
    return !write.site->is_write || std::ranges::all_of(second, [&](const Range& other) {
      return can_run_in_sequence(write, other, iterations);
    });
  });
}

/// Whether both step alike over cells of one size, so that they can always run in sequence.
bool walk_alike(const Range& first, const Range& second) {
  if (first.stride == 0) return share_one_place(first, second);
  return first.stride == second.stride && first.site->size == second.site->size &&
         first.site->shape.fits(first.first | second.first | first.stride);
}

}  // namespace

bool share_one_place(const Range& first, const Range& second) {
  if (first.site->is_scalar() || second.site->is_scalar()) {
    return first.site->slot == second.site->slot;
  }
  return first.stride == 0 && second.stride == 0 && first.first == second.first &&
         first.site->size == second.site->size;
}

void RangeOrder::arrange(std::span<const Range> ranges, std::vector<std::uint32_t>& order) {
  // Of two with one stride, the one that is ahead comes to each cell first.
  const auto precedes = [&](std::uint32_t first, std::uint32_t second) {
    const Range& a = ranges[first];
    const Range& b = ranges[second];
    if (a.site->slot != b.site->slot) return a.site->slot < b.site->slot;
    if (a.site->is_scalar()) return first < second;
    if (a.stride != b.stride) return a.stride < b.stride;
    if (a.first != b.first) return (a.first > b.first) == (a.stride > 0);
    if (a.stride == 0 && a.site->size != b.site->size) return a.site->size < b.site->size;
    return first < second;
  };
  if (order.size() != ranges.size()) {
    order.resize(ranges.size());
    std::iota(order.begin(), order.end(), 0);
  }
  if (!std::ranges::is_sorted(order, precedes)) std::ranges::sort(order, precedes);
  ranges_.resize(ranges.size());
  std::ranges::transform(order, ranges_.begin(),
                         [&](std::uint32_t index) { return ranges[index]; });
}

bool RangeOrder::are_safe(std::uint32_t iterations) {
  clusters_.clear();
  for (const Range& range : ranges_) {
    if (!is_moderate(range)) return false;
    if (range.site->is_scalar()) continue;
    const ByteSpan extent(range, iterations);
    Cluster* cluster = clusters_.empty() ? nullptr : &clusters_.back();
    if (cluster != nullptr && extent.meets(cluster->begin, cluster->end) &&
        walk_alike(cluster->ranges.front(), range)) {
      *cluster = {{cluster->ranges.data(), &range + 1},
                  std::min(cluster->begin, extent.begin),
                  std::max(cluster->end, extent.end),
                  cluster->has_write || range.site->is_write};
    } else {
      clusters_.push_back({{&range, 1}, extent.begin, extent.end, range.site->is_write});
    }
  }
  for (const Cluster& cluster : clusters_) {
    if (!cluster.has_write) continue;
    for (const Cluster& other : clusters_) {
      if (&other != &cluster && other.begin < cluster.end && cluster.begin < other.end &&
          !can_run_in_sequence(cluster.ranges, other.ranges, iterations)) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace tbda::engine
