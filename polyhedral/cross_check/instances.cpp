#include "polyhedral/cross_check/instances.h"

#include <algorithm>

#include "polyhedral/isl/count.h"

namespace tbda::polyhedral {
namespace {

// Setting up one count costs about as much as this many of its steps.
constexpr std::int64_t steps_per_count = 2000;

/// A run's vector starts with the loops around the region.
isl::set with_entry(const isl::set& set, const format::DistanceVector& vector, int dimension) {
  const isl::val entry(set.ctx(), vector[vector.size() - set.tuple_dim() + dimension]);
  return isl::manage(isl_set_fix_val(set.copy(), isl_dim_set, dimension, entry.copy()));
}

bool admits(const isl::set& possible, const format::Edge& edge) {
  const int dimensions = possible.tuple_dim();
  for (int k = 0; k < dimensions; ++k) {
    if (with_entry(possible, edge.minimum, k).is_empty()) return false;
    if (with_entry(possible, edge.maximum, k).is_empty()) return false;
  }
  return std::ranges::none_of(edge.distances, [&](const format::Distance& distance) {
    isl::set point = possible;
    for (int k = 0; k < dimensions; ++k) point = with_entry(point, distance.vector, k);
    return point.is_empty();
  });
}

}  // namespace

isl::set distances_of(const isl::map& relation, int shared_loops) {
  return domain_prefix(domain_prefix(relation, shared_loops).reverse(), shared_loops)
      .reverse()
      .deltas();
}

std::optional<format::DistanceVector> only_distance(const isl::map& relation, int shared_loops) {
  const isl::set distances = distances_of(relation, shared_loops).project_out_all_params();
  const isl::multi_val fixed = distances.affine_hull().plain_multi_val_if_fixed();
  if (fixed.involves_nan()) return std::nullopt;
  format::DistanceVector vector;
  for (int k = 0; k < shared_loops; ++k) vector.push_back(fixed.at(k).num_si());
  return vector;
}

Outcome check_distances(const isl::set& possible, const std::vector<const format::Edge*>& edges) {
  Outcome outcome = Outcome::holds;
  for (const format::Edge* edge : edges) {
    // The vectors do not tell which of them lie within one execution.
    if (edge->region_count < edge->count || edge->minimum.size() < possible.tuple_dim()) {
      outcome = Outcome::not_checked;
    } else if (!admits(possible, *edge)) {
      return Outcome::fails;
    }
  }
  return outcome;
}

std::optional<std::uint64_t> count_pairs(const isl::map& relation, const SeenValues& seen,
                                         std::int64_t& steps) {
  const isl::set pairs = relation.wrap().flatten();
  std::uint64_t total = 0;
  for (const SeenValues::Tuple& tuple : seen.tuples()) {
    if ((steps -= steps_per_count) < 0) return std::nullopt;
    const isl::set open = pairs.space().params().universe_set().intersect(tuple.values);
    const std::optional<std::uint64_t> count =
        count_points(pairs.intersect_params(open.sample_point().as_set()), steps);
    if (!count) return std::nullopt;
    total += *count * tuple.executions;
  }
  return total;
}

}  // namespace tbda::polyhedral
