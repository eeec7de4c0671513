// Collects the conditions of one proof, and refuses those that could not be worth testing.
#pragma once

#include <span>

#include "polyhedral/proof/proof.h"
#include "polyhedral/proof/translator.h"

namespace tbda::polyhedral {

class Guards {
 public:
  /// The scop, the hints and the proof must outlive it.
  Guards(const Scop& scop, std::span<const format::Bound> bounds, const Hints& hints, Proof& proof);

  Translator& translator() { return translator_; }

  /// The parameter values for which the loop has so many iterations.
  isl::set with_iterations(std::uint64_t count) const;

  /// Those for which no loop has more iterations than any run could get through.
  const isl::set& practical() const { return practical_; }

  /// Leaves out the parts of a set of parameter values that no valid program has.
  isl::set in_valid_programs(const isl::set& values) const;

  /// Whether the violations leave values that a run like the profiled one may have had, also among
  /// those of `needed`.
  bool leaves_room(const isl::set& violations, const isl::set& needed) const;

  /// Adds the test that the parameters are outside `violations`, if they are within `context`.
  /// False if there is no such test, or it would fail in any run like the profiled one.
  [[nodiscard]] bool exclude(const isl::set& all_violations, const isl::set& context,
                             Condition::Kind kind);

  /// False if the test is not safe to evaluate.
  [[nodiscard]] bool require(const Formula& test, Condition::Kind kind);

  /// Adds what makes the number safe to evaluate. False if nothing does.
  [[nodiscard]] bool require_safe(const Formula& number, Condition::Kind kind);

 private:
  const Scop& scop_;
  Proof& proof_;
  Translator translator_;
  isl::set practical_;
  isl::set established_;  // by the tests so far
  isl::set likely_;
  isl::set invalid_;  // a subscript would be beyond its bounds
};

}  // namespace tbda::polyhedral
