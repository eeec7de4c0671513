// The static edges of a region: its direct dependences, for all parameter values.
#pragma once

#include <functional>

#include "polyhedral/model/scop.h"
#include "runtime/format/profile.h"

namespace tbda::polyhedral {

/// Between two sites. Its relations go from the source's iterations to the sink's.
struct StaticEdge {
  Index source = 0;
  Index sink = 0;
  format::Dependence kind = format::Dependence::flow;
  int level = 0;         // the outer loops in which both ends have the same iteration
  Index carrier = none;  // the next loop, if they share another

  std::optional<isl::map> direct = std::nullopt;   // the pairs that meet from one base
  std::optional<isl::map> aliased = std::nullopt;  // those that would if two bases overlapped

  /// A run has exactly the `direct` pairs, unless bases overlap.
  bool is_exact = false;

  /// Data decides on a subscript of the array, at one of the ends or at a write between them.
  bool is_non_affine = false;

  isl::map relation() const {
    return direct && aliased ? direct->unite(*aliased).coalesce() : direct ? *direct : *aliased;
  }
};

/// Its relation, with the names of the statements.
isl::map between_statements(const Structure& structure, const StaticEdge& edge);

enum class Purpose : std::uint8_t {
  counting,  // the pairs that a run counts
  ordering,  // also the earlier reads ahead of a write, and a register's flow within an iteration
};

/// Ordered by sink, source and level. Nothing if a budget runs out.
std::optional<std::vector<StaticEdge>> find_edges(Workspace& workspace, const Scop& scop,
                                                  Purpose purpose = Purpose::counting);

/// It is asked about edges that have no relations yet.
using EdgeFilter = std::function<bool(const StaticEdge&)>;

/// Those that a run counts and that pass the filter, within the caller's budget.
std::vector<StaticEdge> find_some_edges(const Scop& scop, const EdgeFilter& filter);

}  // namespace tbda::polyhedral
