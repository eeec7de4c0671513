#include "runtime/engine/overlap.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <tuple>

namespace tbda::engine {
namespace {

std::int64_t size_of(const Range& range) { return static_cast<std::int64_t>(range.site->size); }

/// Keeps the arithmetic below far from overflow.
bool is_moderate(const Range& range) {
  constexpr std::int64_t large = std::int64_t{1} << 40;
  return range.first < Word{1} << 60 && range.site->size < large && range.stride < large &&
         range.stride > -large;
}

struct Extent {
  std::int64_t begin;
  std::int64_t end;

  Extent(const Range& range, std::uint32_t iterations) {
    const auto first = static_cast<std::int64_t>(range.first);
    const std::int64_t last = first + range.stride * (iterations - 1);
    begin = std::min(first, last);
    end = std::max(first, last) + size_of(range);
  }
};

bool can_take_turns(const Range& first, const Range& second, std::uint32_t iterations) {
  const Extent first_extent(first, iterations);
  const Extent second_extent(second, iterations);
  if (first_extent.end <= second_extent.begin || second_extent.end <= first_extent.begin) {
    return true;
  }
  const std::int64_t period = std::gcd(first.stride, second.stride);
  if (period == 0) return share_one_place(first, second);

  // Wherever the two stand, the second is this far beyond the first, give or take whole periods.
  const std::int64_t phase =
      (static_cast<std::int64_t>(second.first - first.first) % period + period) % period;
  if (phase >= size_of(first) && period - phase >= size_of(second)) return true;
  return first.stride == second.stride && phase == 0 && size_of(first) <= period &&
         size_of(second) <= period;
}

}  // namespace

bool share_one_place(const Range& first, const Range& second) {
  if (first.site->is_scalar() || second.site->is_scalar()) {
    return first.site->slot == second.site->slot;
  }
  return first.stride == 0 && second.stride == 0 && first.first == second.first &&
         first.site->size == second.site->size;
}

bool can_run_in_turn(std::span<const Range> ranges, std::uint32_t iterations) {
  if (!std::ranges::all_of(ranges, is_moderate)) return false;
  for (const Range& write : ranges) {
    if (!write.site->is_write || write.site->is_scalar()) continue;
    for (const Range& other : ranges) {
      if (&other == &write || other.site->is_scalar()) continue;
      if (!can_take_turns(write, other, iterations)) return false;
    }
  }
  return true;
}

void sort_into_turns(std::span<Range> ranges) {
  // Of two with one stride, the one that is ahead comes to each cell first.
  const auto key = [](const Range& range) {
    const Site& site = *range.site;
    if (site.is_scalar()) return std::tuple(site.slot, std::int64_t{0}, Word{0}, Word{0});
    return std::tuple(none, range.stride, range.stride > 0 ? ~range.first : range.first,
                      range.stride == 0 ? site.size : 0);
  };
  // Stable, and without the buffer that `std::stable_sort` would allocate for every stretch.
  for (auto range = ranges.begin(); range != ranges.end(); ++range) {
    std::rotate(std::ranges::upper_bound(ranges.begin(), range, key(*range), {}, key), range,
                range + 1);
  }
}

}  // namespace tbda::engine
