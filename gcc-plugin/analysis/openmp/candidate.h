// A loop of the current function that might get a directive.
#pragma once

#include "gcc-plugin/analysis/inductions.h"
#include "gcc-plugin/analysis/model/regions.h"
#include "gcc-plugin/analysis/openmp/reallocations.h"
#include "gcc-plugin/analysis/operations.h"
#include "gcc-plugin/analysis/program/pointer_flow.h"
#include "gcc-plugin/frontend/scopes.h"

namespace tbda::plugin::openmp {

/// What has been found out about the current function.
struct Analyses {
  const LoopTree& loops;
  const Inductions& inductions;
  const Operations& operations;
  PointerFlow& pointers;
  const format::Function& notes;  // with the roles of its loops and references
};

class Candidate {
 public:
  /// The loop must be a marked one, with a natural loop and one latch.
  Candidate(const Analyses& function, Index index);

  const Analyses& function() const { return function_; }
  Index index() const { return index_; }
  const SourceLoop& source() const { return function_.loops[index_]; }
  const LoopScope& scope() const { return scope_of_loop(source().marked); }
  class loop* natural() const {
    return source().natural;
  }
  edge entry() const { return loop_preheader_edge(natural()); }

  /// Of its iterations, in which each follows its dominators. Those that end the program are too.
  const std::vector<basic_block>& blocks() const { return blocks_; }
  const std::vector<gimple*>& statements() const { return statements_; }
  bool contains(basic_block block) const { return members_.contains(block); }
  bool contains(gimple* statement) const { return contains(gimple_bb(statement)); }

  /// Their blocks are left out, since a test can keep the loop from them.
  const std::vector<Reallocation>& reallocations() const { return reallocations_; }
  bool is_beyond(gimple* statement) const {
    return !contains(statement) &&
           std::ranges::none_of(reallocations_, [&](const Reallocation& one) {
             return one.contains(gimple_bb(statement));
           });
  }

  /// Its references to memory, and its calls with unknown effects.
  const std::vector<Index>& references() const { return references_; }
  const std::vector<gimple*>& calls() const { return calls_; }
  const Reference& reference(Index index) const { return function_.operations.references[index]; }
  const format::ReferenceRole& role(Index index) const {
    return function_.notes.references[index].role;
  }

  /// Whether each iteration has its own of this variable, or temporary, in any thread.
  bool is_local(tree decl) const;

  /// For where a patch moves the first part of a `for` ahead of it. What that declares is then no
  /// longer local, but for the counter.
  void move_first_part(format::TextPosition header_end, tree counter);
  /// Whether the new header starts from what this variable held before the loop.
  bool resumes(tree decl) const { return moved_header_end_ && decl == counter_; }
  bool is_declared_in_first_part(tree decl) const;

  /// The state of memory in which the loop starts.
  tree memory_at_entry() const;

 private:
  const Analyses& function_;
  Index index_;
  std::vector<Reallocation> reallocations_ = find_reallocations(natural());
  std::vector<basic_block> blocks_;
  std::unordered_set<basic_block> members_;
  std::vector<gimple*> statements_;
  std::vector<Index> references_;
  std::vector<gimple*> calls_;
  format::TextPosition moved_header_end_ = {};
  tree counter_ = NULL_TREE;  // of that header
};

/// Calls `visit` with each variable and parameter that it mentions.
void for_each_variable(gimple* statement, const std::function<void(tree)>& visit);
void for_each_variable(tree expression, const std::function<void(tree)>& visit);

/// The name of a temporary, as "stride.2". Empty if it has none.
std::string_view numbered_name(tree name);

/// The same without its number.
std::string_view stem_of(tree name);

/// Of the function that the statement calls, without "__builtin_". Empty if there is none.
std::string_view callee_name(gimple* statement);

/// What the callee declares that pointer to lead to. Null if it declares none there.
tree target_type_of_parameter(gimple* call, unsigned position);

/// Whether gfortran has made a loop around it, as for array syntax or `forall`.
bool is_in_array_statement(const LoopTree& loops, gimple* statement);

/// Those that the statement was inlined from, innermost first.
std::vector<tree> inlined_functions(gimple* statement);

/// The first of them, or null.
tree inlined_from(gimple* statement);

/// Whether it was inlined from an accessor that can name the user's variables, or into one.
bool is_from_users_accessor(gimple* statement);

}  // namespace tbda::plugin::openmp
