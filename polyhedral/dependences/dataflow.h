// The direct dependences among the accesses of one array.
#pragma once

#include "polyhedral/dependences/dependences.h"

namespace tbda::polyhedral {

/// With only `direct` relations, none of them empty.
std::vector<StaticEdge> find_dataflow(const Scop& scop, Index array, Purpose purpose,
                                      const EdgeFilter& filter);

/// The edges that the definitions allow between two sites, one for each level and without pairs.
std::vector<StaticEdge> candidate_edges(const Structure& structure, Index source, Index sink,
                                        Purpose purpose = Purpose::counting);

/// The pairs of iterations that are in the order that the edge stands for.
isl::map ordered_pairs(const Scop& scop, const StaticEdge& edge);

/// Those of them that are left if both ends have the same unknown part in their offsets.
isl::map possible_pairs(const Scop& scop, const StaticEdge& edge);

}  // namespace tbda::polyhedral
