// Which variables a construct shares, and which it has copies of without a clause that says so.
#pragma once

#include "gcc-plugin/frontend/directives/copies.h"

namespace tbda::plugin::directives {

/// The scopes and constructs around the code that is being lowered.
class Environment {
 public:
  struct Construct {
    tree_code code;
    std::vector<tree> clauses;
    Index directive = none;
    std::size_t scopes = 0;  // that lie around it
  };

  void enter_scope(tree variables) { scopes_.push_back(variables); }
  void leave_scope() { scopes_.pop_back(); }
  void enter(tree_code code, std::vector<tree> clauses, Index directive);
  void leave() { constructs_.pop_back(); }

  /// The innermost with one of these codes, or null.
  const Construct* find(std::initializer_list<tree_code> codes) const;
  const Construct* innermost() const { return constructs_.empty() ? nullptr : &constructs_.back(); }

  // These are for a construct that has just been left.

  /// The clauses that its `default`, or the lack of one, stands for. `named` are the variables that
  /// the parts of a combined directive list.
  std::vector<tree> implicit_clauses(tree_code code, const std::vector<tree>& clauses,
                                     const std::unordered_set<tree>& named,
                                     const Mentions& body) const;

  /// Whether a task with these clauses shares a variable that stands in for other tasks' copies
  /// too. They include the implicit ones.
  bool shares_stand_in(const std::vector<tree>& clauses, const Mentions& body) const;

  /// Keeps the function's variables that threads may write in memory, where a run sees them.
  void expose(const Mentions& code, bool also_if_read, Index directive, Block& block) const;

 private:
  /// How many scopes lie around the one that declares the local, or nothing if none here does.
  std::optional<std::size_t> depth_of(tree variable) const;
  bool is_shared_by_team(tree variable) const;
  bool is_copied_by_target(tree variable, const Mentions& body) const;

  std::vector<tree> scopes_;  // chains of variables
  std::vector<Construct> constructs_;
};

}  // namespace tbda::plugin::directives
