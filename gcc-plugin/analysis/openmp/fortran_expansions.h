// gfortran copies two kinds of expression into a procedure, from places where a name may mean
// something else: that of a statement function, and the bounds and the length of a function's
// result.
//
//   function f(y); real f(k)        a caller reads this k to allocate the result, and may have
//                                   a k of its own
#pragma once

#include "gcc-plugin/analysis/openmp/candidate.h"

namespace tbda::plugin::openmp {

/// As opposed to a function of any kind.
bool is_variable_at(const Candidate& loop, std::string_view name);

class Expansions {
 public:
  /// In C and C++ there are none.
  explicit Expansions(const Candidate& loop);

  bool may_exist() const { return has_statement_function_ || !in_results_.empty(); }
  bool has_statement_function() const { return has_statement_function_; }

  /// Whether the procedure may know the variable only through them, and not by its name.
  bool may_have_brought(tree decl) const;

 private:
  void find_results(const Operations& operations);

  bool has_statement_function_ = false;  // that the loop may use
  std::set<tree> in_results_;            // the variables of the statements that allocate a result
  std::set<tree> elsewhere_;
};

}  // namespace tbda::plugin::openmp
