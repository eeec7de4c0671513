// The data-sharing clauses of one directive, from what the code shows and else from what a run did.
#pragma once

#include <map>
#include <set>

#include "analyzer/openmp/directive.h"
#include "analyzer/verdicts/findings.h"
#include "polyhedral/proof/proof.h"

namespace tbda::openmp {

class Clauses {
 public:
  /// Adds to the proof's conditions and gaps, and to all of the directive but its clauses.
  /// `findings` has no variables if the loop has not run. Throws `Declined`.
  Clauses(const format::Function& function, format::Index loop, const analysis::Findings& findings,
          polyhedral::Proof& proof, Directive& directive);

  /// "private(j, k)", "reduction(+:sum)"
  Words list() const;

 private:
  void add_variable(format::Index index);
  void add_array(format::Index array, const format::LoopVariable* variable);
  void add_members(const format::LoopVariable& structure);
  void add_threadprivate(const format::LoopVariable& variable, format::Index array);
  void add_scalar(const format::LoopVariable& variable);
  void add_partly_set(const format::LoopVariable& variable);
  bool is_reached_only_by_name(const format::LoopVariable& variable) const;  // as the model shows
  void add_as_observed(const format::LoopVariable& variable);
  void require(const std::string& test);
  void add_copy(const format::LoopVariable& variable, bool is_first, bool is_last);
  void add_reduction(const format::LoopVariable& variable, format::Operator update);
  void add_reduced_item(const std::string& item, format::Operator update, bool is_logical);
  void add_growing_sum(format::Index array, const format::LoopVariable* variable,
                       const std::set<format::Index>& writes);
  std::vector<format::AtomicUpdate> statements_of(const std::set<format::Index>& writes) const;
  void add_atomics(const std::set<format::Index>& writes);
  void reserve(const format::LoopVariable& variable);
  void check_intrinsic(const std::string& word) const;
  void check_against_run();

  /// By which the loop and its callees reach it.
  std::set<std::string_view> names_of(format::Index array) const;

  /// Null if the run saw nothing of it.
  const analysis::Variable* observed(const format::LoopVariable& variable) const;

  const format::Function& function_;
  format::Index index_;
  const format::OpenMpLoop& loop_;
  const analysis::Findings& findings_;
  polyhedral::Proof& proof_;
  Directive& directive_;
  bool may_rewrite_;
  std::map<std::string, Words> items_;  // by the text before them
  Words linear_;
  std::set<const analysis::Variable*> private_to_threads_;
  std::set<std::string_view> covered_;  // the names by which the loop reaches what is dealt with
};

}  // namespace tbda::openmp
