// Completes what the lowering of directives has left in the current function.
#pragma once

#include "gcc-plugin/analysis/inductions.h"
#include "gcc-plugin/analysis/operations.h"
#include "gcc-plugin/frontend/directives/placeholders.h"
#include "gcc-plugin/instrument/emitter.h"
#include "gcc-plugin/instrument/teams/parallel_region.h"

namespace tbda::plugin::teams {

/// The steps are listed in their order.
class Constructs {
 public:
  /// Before any analysis of memory.
  explicit Constructs(const LoopTree& loops);

  /// Notes the directives, once the loops are noted.
  void describe(Places& places, format::Function& notes);

  /// Once the loops have their notes for a patch: none may add a directive within or around one.
  void withhold_loops(format::Function& notes) const;

  /// Adds the tests for reads that find no value, or the wrong one.
  void watch_reads(const Operations& operations, Places& places, format::Function& notes);

  /// Has the stream tell where the thread is, ahead of the records that may lie outside of a team.
  bool needs_token() const { return !indices_.empty(); }
  void announce(Index function, tree token, Emitter& emitter) const;
  /// The start of the parallel region whose threads each have this local, or null.
  gimple* fork_of(tree local) const;

  /// Once the events are in the code.
  void complete(const format::Function& notes);
  /// Once they are scripts, and GCC's loops are finalised.
  void outline_regions();

 private:
  Index index_of(Index directive) const;
  bool is_in_region(gimple* statement) const;
  void find_regions();
  void complete_call(const directives::Placeholder& placeholder, tree token);
  void hand_over_loop_events(const format::Function& notes);

  const LoopTree& loops_;
  std::map<Index, Index> indices_;             // from the unit's numbers to the function's
  std::map<Index, std::vector<Index>> nests_;  // by the former
  std::map<Index, Index> outer_loops_;
  std::vector<ParallelRegion> regions_;  // each before those around it
  std::vector<gimple*> announced_;
};

}  // namespace tbda::plugin::teams
