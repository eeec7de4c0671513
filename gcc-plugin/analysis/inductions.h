// Induction variables: integers and pointers that a loop steps by an invariant amount in every
// iteration, in registers or in memory.
#pragma once

#include "gcc-plugin/analysis/loop_tree.h"
#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

struct Induction {
  Index loop = none;
  tree variable = NULL_TREE;  // the result of its PHI node in the header, or its place in memory
  std::string name;           // empty for a temporary
  tree step = NULL_TREE;      // as in `Recurrence`; null if several stores step it

  std::optional<std::int64_t> constant_step() const;
};

class Inductions {
 public:
  explicit Inductions(const LoopTree& loops);

  const std::vector<Induction>& all() const { return inductions_; }

  /// Whether the SSA name is a value of an induction variable of the innermost loop around its
  /// definition: the PHI node's, or one on the way from there to the next iteration's.
  bool is_stepped(tree name) const { return stepped_.contains(name); }

  /// Whether the statement is a load or a store that steps an induction variable in memory.
  bool is_memory_step(gimple* statement) const { return memory_steps_.contains(statement); }

  /// Whether the statement loads the amount of a step, which only the run can show to stay the
  /// same.
  bool loads_amount(gimple* statement) const { return amounts_.contains(statement); }

 private:
  void find_in_registers(const LoopTree& loops, Index loop);
  void find_in_memory(const LoopTree& loops, Index loop);

  std::vector<Induction> inductions_;
  std::unordered_set<tree> stepped_;
  std::unordered_set<gimple*> memory_steps_;
  std::unordered_set<gimple*> amounts_;
};

/// Whether `value`, a GIMPLE value or a memory operand, is the same throughout an invocation of the
/// loop. Types play no part in that, since only some -O levels let them. Without a natural
/// loop, only constants and names from outside are known to be.
bool is_invariant(tree value, const LoopTree& loops, Index loop);

}  // namespace tbda::plugin
