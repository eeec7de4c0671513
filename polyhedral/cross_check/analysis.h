// A region's model and its static edges, under the assumptions that a run leaves standing.
#pragma once

#include "polyhedral/cross_check/seen_values.h"
#include "polyhedral/dependences/dependences.h"

namespace tbda::polyhedral {

class Analysis {
 public:
  /// What becomes of an assumption that the run's parameter values cannot confirm.
  enum class Unchecked : std::uint8_t { assumed, doubted };

  /// The function must outlive it.
  Analysis(const format::Function& function, const Observation& observation,
           Unchecked unchecked = Unchecked::assumed);

  /// False if a budget ran out. Then only the structure is known.
  bool is_complete() const { return edges_.has_value(); }

  const Structure& structure() const { return structure_; }
  const Scop& scop() const { return *scop_; }
  const std::vector<StaticEdge>& edges() const { return *edges_; }
  const std::vector<CheckedAssumption>& assumptions() const { return assumptions_; }

  /// Null if the region never ran.
  const SeenValues* seen() const { return seen_ ? &*seen_ : nullptr; }

  EdgeName name_of(const StaticEdge& edge) const;

  /// `none` for a reference outside the region.
  Index site_of(Index reference) const;

  Workspace& workspace() { return workspace_; }

 private:
  void check_trusted_loads(const Observation& observation, Doubts& doubts);
  bool check_assumptions(Unchecked unchecked, Doubts& doubts);
  std::vector<StaticEdge> find_linked_edges(const Linking& linking) const;

  Workspace workspace_;
  Structure structure_;
  std::map<Index, Index> sites_;
  std::optional<Scop> scop_;
  std::optional<SeenValues> seen_;
  std::vector<CheckedAssumption> assumptions_;
  std::optional<std::vector<StaticEdge>> edges_;
};

}  // namespace tbda::polyhedral
