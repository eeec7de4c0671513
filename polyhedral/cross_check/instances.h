// Holds the pairs that a run has counted against the relation of their edge.
#pragma once

#include "polyhedral/cross_check/seen_values.h"
#include "polyhedral/dependences/dependences.h"

namespace tbda::polyhedral {

/// Sink minus source, in the loops that they share.
isl::set distances_of(const isl::map& relation, int shared_loops);

/// The distance of all pairs, if they have just one.
std::optional<format::DistanceVector> only_distance(const isl::map& relation, int shared_loops);

/// Whether `possible` holds each vector that the edges list, and the bounds of their entries.
Outcome check_distances(const isl::set& possible, const std::vector<const format::Edge*>& edges);

/// Over all executions, which `seen` must cover. Nothing if the steps run out.
std::optional<std::uint64_t> count_pairs(const isl::map& relation, const SeenValues& seen,
                                         std::int64_t& steps);

}  // namespace tbda::polyhedral
