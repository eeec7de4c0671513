// The rules by which `collapse` joins a loop with those that are its whole body.
//
// If the outer loop's iterations are independent, and those of each inner loop are too, then so are
// all iterations of the nest. The outer loop's clauses must then serve the inner ones. GCC counts
// the inner loops once, ahead of the nest, so their headers and tests must be the same there.
#pragma once

#include "analyzer/openmp/directive.h"
#include "polyhedral/proof/proof.h"
#include "runtime/format/profile.h"

namespace tbda::openmp {

/// How many loops, from this one inwards, have a text and a header that `collapse` takes.
int collapsible_loops(const format::Function& function, format::Index loop);

/// What the outer loop's proof has settled for the loops within it.
class Nest {
 public:
  /// `outer` has the models of its callees. All must outlive it. Throws `Declined`, as all below
  /// do.
  Nest(const format::OpenMpLoop& outer, polyhedral::Proof& proof, const Words& clauses);

  /// The outer loop has tested these for all iterations, where an inner one would test for one.
  void drop_tested_overlaps(format::OpenMpLoop& inner) const;

  /// Adds the inner loop's conditions to the proof.
  void add(const format::OpenMpLoop& inner, const polyhedral::Proof& own, const Words& clauses);

  /// With a static schedule GCC multiplies the counts in the widest type of the counters.
  bool may_overflow_static_schedule() const { return !has_wide_counter_ && count_ > INT32_MAX; }

  /// Whether the source means the same, and is safe, ahead of the outer loop.
  bool is_known_ahead(const polyhedral::Formula& formula) const;

 private:
  bool is_known_ahead(const std::string& source) const;
  bool is_known_ahead(const format::Region& model, format::Index expression) const;
  void count(const format::OpenMpLoop& loop);

  const format::OpenMpLoop& outer_;
  polyhedral::Proof& proof_;
  const Words& clauses_;
  bool always_iterates_;  // all loops so far do
  bool has_wide_counter_ = false;
  double count_ = 1;  // at most
};

}  // namespace tbda::openmp
