// Scalars in registers are followed like memory, but only where it can matter: where a value may
// pass from one iteration to the next, or out of a loop.
#pragma once

#include "gcc-plugin/analysis/inductions.h"
#include "gcc-plugin/analysis/loop_tree.h"
#include "gcc-plugin/analysis/references.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

class Scalars {
 public:
  Scalars(const LoopTree& loops, const Inductions& inductions);

  std::vector<Reference> reads(gimple* statement) const;
  std::vector<Reference> writes(gimple* statement) const;
  Index slot_count() const { return slot_count_; }

 private:
  bool may_carry(gphi* phi) const;
  bool leaves_loop(tree name, basic_block use) const;
  void watch(gphi* phi);
  std::vector<tree> watched_uses(gimple* statement) const;
  void follow(tree name);
  Reference reference(gimple* statement, tree name, bool is_write) const;

  const LoopTree& loops_;
  const Inductions& inductions_;
  std::unordered_set<tree> watched_;   // names whose every use is a reference
  std::unordered_set<tree> reaching_;  // names whose value can reach such a use
  std::unordered_map<tree, Index> slots_;
  Index slot_count_ = 0;
};

}  // namespace tbda::plugin
