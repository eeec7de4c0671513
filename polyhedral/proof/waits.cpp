#include "polyhedral/proof/waits.h"

#include <fmt/format.h>

#include <algorithm>

namespace tbda::polyhedral {
namespace {

constexpr std::size_t max_waits = 8;

/// A wait for the iteration at one distance also covers that distance plus any number of strides,
/// where a stride is a wait that moves along the outer loop alone.
isl::set covered_by(const Waits& waits, const isl::set& distances) {
  const bool has_inner = distances.tuple_dim() > 1;
  const auto stride =
      std::ranges::find_if(waits, [&](const auto& wait) { return !has_inner || wait[1] == 0; });
  isl::set covered = isl::set::empty(distances.space());
  for (const format::DistanceVector& wait : waits) {
    covered = covered.unite(isl::set(
        distances.ctx(), fmt::format("{{ [d{}] : exists k: k >= 0 and d = {} + {} * k }}",
                                     has_inner ? fmt::format(", {}", wait[1]) : "", wait[0],
                                     stride != waits.end() ? stride->front() : 0)));
  }
  return covered;
}

}  // namespace

std::optional<Waits> waits_for(isl::set distances, Waits waits) {
  while (waits.size() <= max_waits) {
    distances = distances.subtract(covered_by(waits, distances));
    if (distances.is_empty()) return waits;
    const isl::multi_val least = distances.lexmin().sample_point().multi_val();
    format::DistanceVector distance;
    for (int k = 0; k < int(distances.tuple_dim()); ++k) {
      if (least.at(k).abs().gt(INT16_MAX)) return std::nullopt;
      distance.push_back(least.at(k).num_si());
    }
    waits.insert(distance);
  }
  return std::nullopt;
}

}  // namespace tbda::polyhedral
