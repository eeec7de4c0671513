// From classified storage to the names that a programmer knows.
#pragma once

#include <set>
#include <vector>

#include "analyzer/verdicts/storage.h"

namespace tbda::analysis {

class VariableList {
 public:
  /// Starts with what the notes alone tell: the induction variables and the other registers.
  VariableList(const Extent& extent, const graph::Run& run);

  void add(const Storage& storage, Class kind);

  /// A name has several entries only if its parts need different things done.
  std::vector<Variable> finish() &&;

 private:
  void add_arguments(const Storage& storage, Class kind);
  void add_path(const Member& member, Variable& variable) const;

  const Extent& extent_;
  const graph::Run& run_;
  std::vector<Variable> variables_;
  std::set<std::string_view> written_by_callees_;
};

}  // namespace tbda::analysis
