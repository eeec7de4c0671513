// The source's loops, laid over the control-flow graph of the current function.
#pragma once

#include "gcc-plugin/compat/gcc.h"
#include "gcc-plugin/frontend/markers.h"

namespace tbda::plugin {

struct SourceLoop {
  Position outside;  // where the loop stands; `outside.loop` is its parent
  format::LoopForm form = format::LoopForm::for_loop;
  location_t location = UNKNOWN_LOCATION;
  // GCC's loop, with a preheader and one latch. It lacks the blocks that only lead out, such as
  // those before a `break`. Null if the body never repeats, or if a jump enters it in the middle.
  class loop* natural = nullptr;
  bool is_marked = true;  // false if only GCC's loop shows it: then all its blocks are body
  bool is_openmp = false;
  Index marked = none;  // its number among the unit's marked loops
};

class LoopTree {
 public:
  /// Consumes the function's markers, and initialises GCC's loops and dominators. The caller calls
  /// `loop_optimizer_finalize`.
  LoopTree();

  /// A parent comes before its children, and siblings are in the order of the source.
  const std::vector<SourceLoop>& loops() const { return loops_; }
  const SourceLoop& operator[](Index loop) const { return loops_[loop]; }
  Index parent(Index loop) const { return loops_[loop].outside.loop; }

  Position position(basic_block block) const { return positions_[block->index]; }
  Index loop_of(gimple* statement) const { return position(gimple_bb(statement)).loop; }

  /// A loop encloses itself, and `none` encloses all.
  bool encloses(Index outer, Index inner) const;
  bool contains(Index loop, basic_block block) const {
    return encloses(loop, position(block).loop);
  }
  Index common_loop(Index a, Index b) const;

  /// `position` as seen from a loop that encloses it: in which of that loop's phases it lies.
  Position lifted(Position position, Index loop) const;

  /// Whether a new iteration of the innermost loop around both ends starts on this edge.
  bool starts_iteration(edge jump) const;

 private:
  void read_markers();
  Position adopt(Position marked);
  void spread_positions();
  Position meet(Position a, Position b, basic_block block) const;
  void match_natural_loop(class loop* natural);
  void add_unmarked_loop(class loop* natural, std::span<basic_block> blocks);
  void sort_loops();

  std::vector<SourceLoop> loops_;
  std::vector<Position> positions_;  // by block
  // Only while the tree is built:
  std::vector<bool> is_placed_;     // by block: it has a marker
  std::map<Index, Index> adopted_;  // from the markers' numbers of loops to ours
  std::map<class loop*, std::pair<location_t, basic_block>>
      openmp_loops_;  // and where the body starts
};

}  // namespace tbda::plugin
