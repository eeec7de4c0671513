// The constraints that the current function adds to the points-to analysis of its program.
#pragma once

#include "gcc-plugin/analysis/library/library.h"
#include "gcc-plugin/analysis/operations.h"

namespace tbda::plugin {

/// Whether the statement gives a block of which `malloc_usable_size` knows.
bool is_malloc(gimple* statement);

class PointerFlow {
 public:
  /// Goes on from the nodes that `notes` has, which must outlive it.
  explicit PointerFlow(format::Pointers& notes) : notes_(notes) {}

  PointerFlow(const Operations& operations, format::Pointers& notes);

  /// The node of a GIMPLE value or of an address, or `none` if it cannot hold a pointer.
  Index node_of(tree value);

  /// The same for a memory operand too.
  Index read(tree operand);

  /// Adds the variables that other units can reach, and what their initial values lead to.
  void add_shared_variables();

 private:
  using Kind = format::PointerFlow::Kind;

  /// Somewhere in `size` bytes that begin `offset` bytes from where a node points.
  struct Span {
    Index node = none;
    std::int64_t offset = 0;
    std::int64_t size = 0;
    bool is_exact = false;    // the operand starts at the first of them
    std::int64_t stride = 0;  // or else at a multiple of this from there
  };

  Index new_node() { return notes_.nodes++; }
  void add(Kind kind, Index to, Index from, std::int64_t offset = 0, std::int64_t size = 0);
  Index shifted(Index node, std::int64_t offset, std::int64_t stride = 0);
  Index stepped(tree pointer, tree step);
  Index new_object(const format::PointerObject& object);
  Index address_of_variable(tree decl);
  void add_definition(tree decl);
  void add_initial_value(const Span& place, tree value);
  Span span_of(tree place);
  void write(tree operand, Index value);

  void add_parameters();
  void add_assignment(gassign* assignment);
  void add_aggregate_copy(tree to, tree from);
  void add_call(gcall* call);
  bool add_allocation(gcall* call, const Effects& effects);
  void add_library_call(gcall* call, const Effects& effects);
  void add_asm(gasm* code);

  format::Pointers& notes_;
  std::unordered_map<tree, Index> nodes_;  // of SSA names, and of the addresses of variables
};

}  // namespace tbda::plugin
