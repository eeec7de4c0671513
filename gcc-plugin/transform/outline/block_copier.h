// Copies the control flow of a region into the current function. A subclass copies the statements.
#pragma once

#include "gcc-plugin/transform/outline/region.h"
#include "gcc-plugin/transform/outline/twins.h"

namespace tbda::plugin::outline {

class BlockCopier {
 public:
  virtual ~BlockCopier() = default;

  /// A jump along the edge goes to `target` instead. Its PHI nodes are the caller's to fill.
  void divert(edge jump, basic_block target) { diverted_[jump] = target; }
  /// The copy takes this edge out of its block, without a test.
  void force(edge jump) { forced_[jump->src] = jump; }

 protected:
  /// The builder's block leads into the copy. The first block's PHI nodes are not copied.
  void copy_blocks(const Region& region, Twins& twins);

 private:
  virtual bool is_wanted(gphi* phi) const = 0;
  virtual void copy_statement(gimple* statement) = 0;
  /// Of a loop within the region.
  virtual void start_iteration() {}
  /// Fills the block in which a jump out of the region ends.
  virtual void leave(Builder& /*there*/) { gcc_unreachable(); }

  void copy_phis(basic_block block, Twins& twins);
  void copy_edges(basic_block block, const Builder& builder);
  basic_block landing_for(edge jump, const Builder& builder);
  void fill_phis(Twins& twins);

  std::unordered_map<edge, basic_block> diverted_;
  std::unordered_map<basic_block, edge> forced_;
  std::unordered_map<basic_block, basic_block> starts_;
  std::unordered_map<edge, edge> landings_;
  std::vector<std::pair<gphi*, gphi*>> phis_;  // originals and their copies
};

/// With the original's operands, but none of its states of memory.
gimple* blank_copy(gimple* statement);

}  // namespace tbda::plugin::outline
