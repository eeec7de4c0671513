// The code by which a thread appends a record to its buffer, as `abi::Buffer` says.
#pragma once

#include "gcc-plugin/compat/gcc.h"
#include "runtime/format/script.h"

namespace tbda::plugin {

/// A place between two statements of the current function, at which to add more.
class Cursor {
 public:
  static Cursor after(gimple* statement) {
    return {gimple_bb(statement), statement, gimple_location(statement)};
  }
  static Cursor at_entry();

  void add(gimple* statement);
  /// Returns a new name for the value.
  tree load(tree place);
  /// Adds an `if`, and returns a cursor within it. This one goes on behind it.
  Cursor branch(tree_code comparison, tree left, tree right, profile_probability if_true);
  /// Just behind a branch: the value that it has replaced, if it was taken.
  tree merge(tree value, const Cursor& branch, tree value_in_branch);

 private:
  Cursor(basic_block block, gimple* previous, location_t location)
      : block_(block), previous_(previous), location_(location) {}

  basic_block block_;
  gimple* previous_;  // null at the start of the block
  location_t location_;
};

struct Record {
  format::Script script = {};
  std::vector<tree> operands = {};
};

/// Serves all functions of a unit.
class Appender {
 public:
  /// Takes the variable that holds the `abi::Unit`.
  explicit Appender(tree unit) : unit_(unit) {}

  void append(const Record& record, Cursor& at);
  tree omits_accesses(Cursor& at);
  void ensure_registration(Cursor& at) const;

  const std::vector<format::Script>& scripts() const { return scripts_; }

 private:
  tree script_base() const;
  tree in_buffer(std::size_t offset);
  tree word_at(tree address, std::size_t offset);

  tree unit_;
  tree buffer_ = NULL_TREE;
  tree word_type_ = NULL_TREE;  // which no type of the program's may alias
  std::vector<format::Script> scripts_;
};

}  // namespace tbda::plugin
