// Which objects the pointers of a whole program can lead to.
#pragma once

#include <set>
#include <vector>

#include "runtime/format/record.h"

namespace tbda::link {

class Program;

/// A node of `format::Pointers`.
struct Pointer {
  format::Index function = 0;
  format::Index node = format::none;
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied 0 for a pointer
  auto operator<=>(const Pointer&) const = default;
};

class PointsTo {
 public:
  explicit PointsTo(const Program& program);

  /// Whether, with the calls that the program has, no object can be behind one of each.
  bool are_apart(const std::set<Pointer>& some, const std::set<Pointer>& others) const;

  /// Whether it always leads to the first byte of a variable or of an allocation.
  bool starts_object(const Pointer& pointer) const;

  /// The same, of a block from `malloc`.
  bool starts_allocation(const Pointer& pointer) const;

  /// The size of the largest object whose start it may lead to. 0 if anything else may be there.
  std::uint64_t most_bytes_behind(const Pointer& pointer) const;

 private:
  class Solver;

  struct Target {
    format::Index object;
    bool is_start;
  };

  struct Facts {
    std::int64_t size = 0;  // 0 unless it is a constant
    bool is_size_certain = false;
    bool is_from_malloc = false;
    bool is_shown = false;  // unseen code may point to it
  };

  /// Both are empty if nothing is known.
  std::vector<Target> targets_of(const Pointer& pointer) const;
  std::set<format::Index> objects_of(const std::set<Pointer>& pointers) const;

  std::vector<std::vector<format::Index>> first_nodes_;  // by function, of each of its instances
  std::vector<std::vector<Target>> targets_;             // by node
  std::vector<Facts> facts_;                             // by object
};

}  // namespace tbda::link
