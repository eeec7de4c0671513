// Which of a region's stores are meant for what a load reads.
//
// A store that reaches it from another base is taken for an accident. The model goes on as if there
// were none, and marks the load as trusted, so that the run can show otherwise.
#pragma once

#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/analysis/model/extent.h"
#include "gcc-plugin/analysis/operations.h"

namespace tbda::plugin {

/// An integer or a pointer in memory, at the same address throughout the region.
using Cell = ByteRange;

class Stores {
 public:
  Stores(const Extent& extent, const Operations& operations);

  /// Whether any store may be meant for the memory operand.
  bool may_change(tree place, bool has_fixed_address);

  /// The cell that the operand is, if every store that is meant for it assigns just that.
  std::optional<Cell> assigned_cell(tree place);

  /// What the statement assigns to the cell, or null.
  tree value_assigned(gimple* statement, const Cell& cell) const;

  /// The earliest state of memory in which the operand has the value that it has in `state`, or,
  /// for a state within the region, that it has when the region starts.
  tree earliest_state(tree place, tree state) const;

 private:
  std::optional<Cell> cell_of(tree place) const;
  /// The same for an operand of any type.
  std::optional<ByteRange> fixed_range_of(tree place) const;
  std::vector<const Reference*> meant_for(tree place, bool has_fixed_address);

  const Extent& extent_;
  Roots roots_;
  std::multimap<Root, const Reference*> stores_;
  std::set<Root> set_by_calls_;
};

}  // namespace tbda::plugin
