// How a region's loops, blocks and accesses stand to each other.
#pragma once

#include <vector>

#include "runtime/format/notes.h"

namespace tbda::polyhedral {

using format::Index;
using format::none;

/// An access, numbered in the order of the region's text.
struct Site {
  const format::Access* access = nullptr;
  const format::Reference* reference = nullptr;  // null for the end of a life
  Index block = 0;

  bool is_read() const { return reference != nullptr && !reference->is_write; }
  bool is_write() const { return reference != nullptr && reference->is_write; }
  bool is_scalar() const {
    return reference != nullptr && reference->storage == format::Storage::scalar;
  }
};

inline std::string statement_name(Index block) { return "S" + std::to_string(block); }

class Structure {
 public:
  /// Both must be valid, and outlive the structure.
  Structure(const format::Function& function, const format::Region& region);

  const format::Function& function() const { return function_; }
  const format::Region& region() const { return region_; }
  const std::vector<Site>& sites() const { return sites_; }

  /// The blocks that hold a reference.
  std::vector<Index> statements() const;

  /// The region's loops around a block, outermost first.
  const std::vector<Index>& loops_around(Index block) const { return loops_[block]; }
  int depth(Index block) const { return static_cast<int>(loops_[block].size()); }
  int max_depth() const { return max_depth_; }
  int common_depth(Index a, Index b) const;
  bool is_header(Index block) const;

  /// The block that the next iteration follows, or `none`.
  Index latch_of(Index loop) const;

  /// Whether control can pass from one block to the other without repeating a loop around both.
  bool reaches(Index from, Index to) const { return ancestors_[to][from]; }

  /// Whether it cannot come to `to` otherwise. A block reaches and dominates itself.
  bool dominates(Index from, Index to) const { return dominators_[to][from]; }

  /// Whether one site can come before the other in the same iteration of the loops around both.
  bool precedes(Index first, Index second) const {
    return first < second && reaches(sites_[first].block, sites_[second].block);
  }

  /// How many outer loops must stand still for an expression to do so.
  int depth_of_expression(Index expression) const;
  bool varies_with_outermost(Index expression) const { return (varies_with_[expression] & 1) != 0; }
  bool has_data(Index expression) const { return has_data_[expression]; }

  /// Whether the model is wrong if `load` reads what `write` wrote: it has trusted that load, and
  /// has not followed the write.
  bool betrays(Index write, Index load) const;

 private:
  void add_block(Index index);
  void add_expression(const format::Expression& expression);

  const format::Function& function_;
  const format::Region& region_;
  std::vector<Site> sites_;
  std::vector<std::vector<Index>> loops_;  // by block, as the next two
  std::vector<std::vector<bool>> ancestors_;
  std::vector<std::vector<bool>> dominators_;
  std::vector<unsigned> varies_with_;  // by expression: a bit for each depth
  std::vector<bool> has_data_;
  int max_depth_ = 0;
};

}  // namespace tbda::polyhedral
