// The functions of all units, as a linker would see them.
#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>

#include "analyzer/link/points_to.h"
#include "runtime/format/profile.h"

namespace tbda::link {

using format::Index;
using format::none;

/// Any thread may use it.
class Program {
 public:
  /// The profile must outlive it.
  explicit Program(const format::Profile& profile);

  const std::vector<format::Function>& functions() const { return profile_.functions; }

  /// All that may go by the symbol.
  std::span<const Index> definitions(const std::string& symbol) const;

  /// The one that a call is sure to reach, or `none`.
  Index callee(const std::string& symbol) const;

  /// Whether the program defines this function, which a caller has taken for the library's.
  bool replaces(const std::string& symbol) const;

  /// Whether any unit gives the variable a second name.
  bool has_other_name(const std::string& symbol) const { return aliased_.contains(symbol); }

  /// Whether code without notes may use the program's public names.
  bool is_open() const { return is_open_; }

  bool has_own_allocator() const { return has_own_allocator_; }
  bool catches() const { return catches_; }
  bool runs_code_at_exit() const { return runs_code_at_exit_; }

  bool has_run_call(Index function, Index call) const {
    return calls_run_.contains({function, call});
  }
  bool has_run_reference(Index function, Index reference) const {
    return references_run_.contains({function, reference});
  }

  const PointsTo& points_to() const;

 private:
  bool has_unseen_code() const;

  const format::Profile& profile_;
  std::unordered_map<std::string, std::vector<Index>> definitions_;
  std::set<std::string> aliased_;
  std::set<std::pair<Index, Index>> calls_run_;
  std::set<std::pair<Index, Index>> references_run_;
  bool is_open_ = true;
  bool has_own_allocator_ = false;
  bool catches_ = false;
  bool runs_code_at_exit_ = false;
  mutable std::once_flag is_solved_;
  mutable std::optional<PointsTo> points_to_;
};

}  // namespace tbda::link
