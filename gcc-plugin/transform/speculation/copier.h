// Makes the speculative copies of a region and of the functions that it calls.
#pragma once

#include "gcc-plugin/transform/outline/block_copier.h"
#include "gcc-plugin/transform/speculation/operands.h"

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
class Copier : public outline::BlockCopier {
 public:
  Copier(Builder& builder, Copies& copies, tree windows)
      : builder_(builder),
        copies_(copies),
        windows_(windows),
        operands_(builder, copies.sites(), windows) {}

  Operands& operands() { return operands_; }

  /// Statements that compute one of these SSA names are left to `replace`, PHI nodes just left out.
  void omit(const std::unordered_set<tree>& names, const std::function<void(gimple*)>& replace);

  void copy(const outline::Region& region);

 private:
  bool is_wanted(gphi* phi) const override { return !omitted_.contains(gimple_phi_result(phi)); }
  void copy_statement(gimple* statement) override;
  void start_iteration() override;
  void leave(Builder& there) override;

  void copy_call(gcall* call);
  gcall* call_copy(gcall* call, const std::vector<tree>& arguments);
  void copy_bytes(gcall* call, std::vector<tree> arguments);

  Builder& builder_;
  Copies& copies_;
  tree windows_;
  Operands operands_;
  tree countdown_ = NULL_TREE;
  std::unordered_map<tree, std::function<void(gimple*)>> omitted_;
};

}  // namespace tbda::plugin::speculation
