// Follows a value through everything that uses it, to see whether it is only ever combined with
// other values by one associative operator. All reductions are found this way: from a loop's PHI
// node to its next value, from a load to a store, and from a parameter to the result.
#pragma once

#include "gcc-plugin/analysis/branch.h"
#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

using format::Operator;

/// The functions that return one of their parameters combined with something, as `max` does, by
/// their DECL_UID and the position of that parameter.
using Combination = std::pair<Operator, format::UpdateHazard>;
using Combiners = std::map<std::pair<unsigned, unsigned>, Combination>;

class RunningValue {
 public:
  /// Says whether a use of a value is one that the caller expects, which is not followed further.
  using IsEnd = std::function<bool(gimple* user, tree value)>;

  /// Needs dominators and post-dominators.
  RunningValue(tree start, const Combiners& combiners, const IsEnd& is_end);

  /// Nothing if the value has any other use, or is never combined.
  std::optional<Operator> update() const { return is_valid_ ? operator_ : std::nullopt; }

  format::UpdateHazard hazard() const { return hazard_; }

  /// `start`, and what became of it.
  const std::set<tree>& names() const { return names_; }

  /// The stores of `if (y < x) x = y`, which the caller has to check, and the loads that fetch a
  /// compared value again.
  const std::vector<gimple*>& guarded_stores() const { return guarded_stores_; }
  const std::vector<gimple*>& rereads() const { return rereads_; }

 private:
  bool follow(gimple* user, tree value);
  bool follow_assignment(gimple* assignment, tree value);
  bool follow_call(gcall* call, tree value);
  bool follow_test(gcond* condition, tree_code code, tree left, tree right, tree value);
  bool follow_extremum(const Branch& branch, bool is_greater_if_true, tree value, tree other);
  bool follow_logic(const Branch& branch, bool outcome_if_true);

  bool add(tree name);
  bool combine(Operator with);
  bool fits(Term term) const;
  bool keeps_order_of(tree type) const;
  bool is_taken_from(Term taken, tree compared) const;
  bool has_sound_inputs(tree name) const;
  bool has_sound_type(tree name) const;

  const Combiners& combiners_;
  tree start_;
  std::set<tree> names_;
  std::vector<tree> pending_;
  std::set<std::pair<gphi*, edge>> chosen_;  // the PHI arguments that a branch vouches for
  std::vector<tree> compared_;               // the values that compete with it for an extremum
  std::vector<gimple*> guarded_stores_;
  std::vector<gimple*> rereads_;
  std::optional<Operator> operator_;
  format::UpdateHazard hazard_ = format::UpdateHazard::nothing;
  bool tests_truth_ = false;
  bool is_valid_ = true;
};

}  // namespace tbda::plugin
