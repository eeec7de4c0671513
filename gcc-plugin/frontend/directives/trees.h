// Building and reading GENERIC, as the front ends have it.
#pragma once

#include "gcc-plugin/compat/gcc.h"
#include "gcc-plugin/frontend/directives/placeholders.h"

namespace tbda::plugin::directives {

/// Statements in a scope of their own, all at one place.
class Block {
 public:
  explicit Block(location_t location) : location_(location) {}

  location_t location() const { return location_; }
  bool is_empty() const { return statements_ == NULL_TREE; }

  /// A null statement is none.
  void add(tree statement);
  void assign(tree target, tree value);
  void add_if(tree condition, tree statement);

  /// With a name, it is like a variable of the source.
  tree declare(tree type, std::string_view name = "");
  /// A constant, or a variable that has the value from here on.
  tree keep(tree value);
  /// See `name_of_own`.
  tree declare_own(abi::Own what, tree type);
  tree own(abi::Own what, tree serial_value);

  /// Runs `body(index)` for each index below the count.
  void repeat(tree count, const std::function<void(tree)>& body);

  tree finish();

 private:
  location_t location_;
  tree variables_ = NULL_TREE;
  tree statements_ = NULL_TREE;
};

tree constant(std::uint64_t value);
tree compare(tree_code code, tree a, tree b);
tree dereference(tree pointer);

/// The clauses in a chain, and the first with this code or null.
std::vector<tree> clauses_in(tree chain);
tree find_clause(const std::vector<tree>& clauses, omp_clause_code code);

/// Calls `visit` for each node once, and goes below it if that returns true.
void for_each_node(tree root, const std::function<bool(tree)>& visit);

/// The variables that some code names.
struct Mentions {
  explicit Mentions(tree code);

  std::vector<tree> all;             // in the order of the code
  std::unordered_set<tree> exposed;  // their addresses are taken, or passed on by reference
  std::unordered_set<tree> written;  // or their addresses are taken
};

/// Tells GCC of the addresses that the code takes.
void mark_exposed(tree code);

/// While a construct is lowered it is cut out of its place, so that `substitute` can tell the code
/// around it.
class Detached {
 public:
  explicit Detached(tree* place);
  Detached(const Detached&) = delete;
  ~Detached();

  static std::vector<tree> surroundings();
};

using Replacements = std::unordered_map<tree, tree>;

/// The code with other expressions in the place of some variables. Its statements change in place.
tree substitute(tree code, const Replacements& replacements);

/// The same for each expression of which `replacement` makes something.
tree substitute(tree code, const std::function<tree(tree)>& replacement);

}  // namespace tbda::plugin::directives
