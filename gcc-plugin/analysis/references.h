// The reads and writes of the current function.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

struct Reference {
  gimple* statement = nullptr;
  bool is_write = false;
  // The memory operand, or the SSA name of a scalar. Null for what a library function touches.
  tree operand = NULL_TREE;
  tree address = NULL_TREE;  // of the first byte, as a GENERIC expression; null for a scalar
  tree size = NULL_TREE;     // in bytes, likewise; null also for a release and an array
  std::string variable = {};
  Index slot = none;        // of a scalar
  bool is_step = false;     // of an induction variable
  bool is_after = false;    // it happens once the statement has completed
  bool is_release = false;  // of the heap object at `address`
  bool is_array = false;    // `address` is that of a Fortran descriptor, whose elements it touches
  bool is_hidden = false;   // it touches a library's own state
  bool may_be_absent = false;  // where `size` is 0 it does not happen at all
  bool is_by_symbol = false;   // a library reaches the variable itself, and never a private copy
  // The call of a hook that reports the stretches it touches, given the reference's index first.
  // `address` and `size` are then values of which nothing is known.
  tree finder = NULL_TREE;

  bool is_scalar() const { return slot != none; }
  /// 0 where only the run can tell.
  std::uint64_t fixed_size() const { return tree_fits_uhwi_p(size) ? tree_to_uhwi(size) : 0; }
};

/// Whether the base of an access is a literal, or a variable that nothing can write.
bool is_constant_object(tree base);

/// Those that the statement's own operands make, reads first. Reading a constant is none.
std::vector<Reference> memory_references(gimple* statement);

}  // namespace tbda::plugin
