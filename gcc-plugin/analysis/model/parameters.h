// The parameters of one region, and where the program can tell their values.
#pragma once

#include "gcc-plugin/analysis/hook_plan.h"
#include "gcc-plugin/analysis/model/extent.h"

namespace tbda::plugin {

using format::Algebra;
using format::Exporter;
using format::Opcode;
using format::Value;

class Parameters {
 public:
  Parameters(const Extent& extent, Algebra& algebra) : extent_(extent), algebra_(algebra) {}

  /// What makes two parameters one. Each way of finding them fills in what it needs.
  struct Key {
    tree node = NULL_TREE;
    std::vector<std::int64_t> numbers = {};
    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied 0 for a pointer
    auto operator<=>(const Key&) const = default;
  };

  /// A parameter whose value `source` holds: an SSA name, or an expression that can be evaluated
  /// when the region starts.
  Value add(const Key& key, tree source, const std::string& name);

  /// The distance between two parameters that are addresses, if both are at hand at `user`.
  std::optional<Value> difference(Value to, Value from, gimple* user);

  /// The constant size of the rows that `base` points to.
  Value add_row_size(Value base, std::int64_t bytes, const std::string& source);

  /// Has no effect on one that has a name.
  void suggest_name(Value value, const std::string& name);

  const format::Parameter& note(Value parameter) const { return entry(parameter).note; }

  /// Null if the region cannot know it when it starts.
  tree value_at_entry(Value parameter) const { return entry(parameter).at_entry; }

  /// An expression with the value, from ahead of the region or else from within. Null for the size
  /// of a row.
  tree source(Value parameter) const;

  /// The names that the region itself gives the value.
  const std::vector<tree>& names(Value parameter) const { return entry(parameter).names; }

  /// Plans the events that report the value, under its final number.
  void emit(Value parameter, Index number, HookPlan& plan) const;

 private:
  struct Entry {
    format::Parameter note;
    tree at_entry = NULL_TREE;
    std::vector<tree> names = {};                     // defined in the region
    std::vector<std::pair<gimple*, tree>> uses = {};  // can be evaluated ahead of the statement
  };

  const Entry& entry(Value parameter) const { return entries_[algebra_[parameter].value]; }
  Value find_or_add(const Key& key, tree type, const std::string& name);
  tree source_at(Value parameter, gimple* user) const;

  const Extent& extent_;
  Algebra& algebra_;
  std::vector<Entry> entries_;
  std::map<Key, Value> values_;
};

}  // namespace tbda::plugin
