// The OpenMP clauses that carry out the classes of variables.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analyzer/analysis/findings.h"

namespace tbda::analysis {

class Clauses {
 public:
  explicit Clauses(bool is_fortran) : is_fortran_(is_fortran) {}

  /// Adds what the variable's class needs, if anything. `item` is its name, or a section of it.
  void add(const Variable& variable, const std::string& item);

  /// "private(j, k)", "reduction(+:sum)"
  std::vector<std::string> list() const;

 private:
  bool is_fortran_;
  std::map<std::string, std::vector<std::string>> items_;  // by the text before them
};

/// Whether a directive must say something about the variable.
inline bool needs_clause(const Variable& variable) {
  return !variable.is_local && !variable.is_thread_local && variable.kind > Class::shared &&
         variable.kind != Class::speculative;
}

/// Whether the loop relies on a thread-local variable that other threads would have afresh.
inline bool ties_to_thread(const Variable& variable) {
  return variable.is_thread_local && variable.kind != Class::private_only;
}

}  // namespace tbda::analysis
