// Makes the speculative copies of a region and of the functions that it calls.
#pragma once

#include "gcc-plugin/transform/speculation/operands.h"
#include "gcc-plugin/transform/speculation/region.h"

namespace tbda::plugin::speculation {

/// What the copies for one loop share.
class Copies {
 public:
  explicit Copies(std::vector<std::string> named_variables) : sites_(std::move(named_variables)) {}

  Sites& sites() { return sites_; }
  /// The copy takes the windows before its own parameters.
  tree copy_of(function* callee);

 private:
  Sites sites_;
  std::unordered_map<function*, tree> callees_;
};

/// Copies a region into the current function. A jump out of it abandons the chunk.
class Copier {
 public:
  Copier(Builder& builder, Copies& copies, tree windows)
      : builder_(builder),
        copies_(copies),
        windows_(windows),
        operands_(builder, copies.sites(), windows) {}

  Operands& operands() { return operands_; }

  /// A jump along the edge goes to `target` instead. Its PHI nodes are the caller's to fill.
  void divert(edge jump, basic_block target) { diverted_[jump] = target; }
  /// Statements that compute one of these SSA names are left to `replace`, PHI nodes just left out.
  void omit(const std::unordered_set<tree>& names, const std::function<void(gimple*)>& replace);

  /// The builder's block leads into the copy. The first block's PHI nodes are not copied.
  void copy(const Region& region);

 private:
  void copy_phis(basic_block block);
  void copy_statement(gimple* statement);
  void copy_call(gcall* call);
  gcall* call_copy(gcall* call, const std::vector<tree>& arguments);
  void copy_bytes(gcall* call, std::vector<tree> arguments);
  void copy_edges(basic_block block);
  basic_block landing_for(edge jump);
  void fill_phis();
  void poll();

  Builder& builder_;
  Copies& copies_;
  tree windows_;
  Operands operands_;
  tree countdown_ = NULL_TREE;
  std::unordered_map<edge, basic_block> diverted_;
  std::unordered_map<tree, std::function<void(gimple*)>> omitted_;
  std::unordered_map<basic_block, basic_block> starts_;
  std::unordered_map<edge, edge> landings_;
  std::vector<std::pair<gphi*, gphi*>> phis_;  // originals and their copies
};

}  // namespace tbda::plugin::speculation
