// Carries the operands of a function over to a copy of its code, which is the current function.
#pragma once

#include "gcc-plugin/transform/builder.h"

namespace tbda::plugin::outline {

class Twins {
 public:
  explicit Twins(Builder& builder) : builder_(builder) {}

  Builder& builder() { return builder_; }

  /// Says what an SSA name or a local variable has become. Others get a twin when they are met.
  void define(tree original, tree copy) { copies_[original] = copy; }
  /// A variable of the original function, which the copy reaches through a pointer.
  void share(tree variable, tree pointer);

  /// Whether a pointer may reach the original operand.
  bool is_reachable(tree original) const;
  /// The same operand in the copy, fit for a statement.
  tree translate(tree original);
  /// Of a place in the copy.
  tree address_of(tree place);

 protected:
  struct Bytes {
    tree base;    // a declaration, constant or MEM_REF
    tree offset;  // from there
    HOST_WIDE_INT size;
  };

  static Bytes bytes_of(tree place);
  static tree address_of(const Bytes& bytes);

 private:
  tree twin_of(tree original);

  Builder& builder_;
  std::unordered_map<tree, tree> copies_;
  std::unordered_set<tree> shared_;
};

/// An access that may alias anything.
tree bytes_at(tree type, tree pointer, std::size_t offset = 0);

/// The operand's type as a copy can have it, without qualifiers.
tree plain_type(tree operand);

}  // namespace tbda::plugin::outline
