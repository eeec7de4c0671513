// Whether two memory operands name the same bytes, or come from one root.
//
// All is read off the way in which the addresses are computed. Sameness is certain where it is
// found, and otherwise not known. A root only tells what an access is meant for. Whether two
// operands can overlap is a question for GCC's alias oracle.
//
//     q = p;  r = q + 8 * i;  d = p->data;
//
//   `p->n` and `q->n`          the same place: one base, one constant offset, one size
//   `a[i + 1]` and `a[i + 1]`  the same memory: alike part by part, and equal subscripts
//   `*r` and `p->n`            one root: `p` is the target of `r`
//   `d[0]` and `q->data[i]`    one root: the same member is loaded from one root
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// A memory operand as `get_inner_reference` takes it apart.
struct InnerReference {
  tree base = NULL_TREE;
  tree offset = NULL_TREE;      // the variable part, in bytes; null if there is none
  std::int64_t first_byte = 0;  // the constant part
  std::int64_t size = 0;        // the bytes that it touches; 0 if that is no constant
};

InnerReference inner_reference(tree place);

/// Bytes at a constant distance from a variable, or from where a pointer points.
struct ByteRange {
  tree base = NULL_TREE;  // a declaration, or a pointer before any copies
  std::int64_t offset = 0;
  std::int64_t size = 0;
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied 0 for a pointer
  auto operator<=>(const ByteRange&) const = default;
};

/// Nothing if the offset or the size varies. A bit-field counts with the size of its type.
std::optional<ByteRange> byte_range_of(tree place);

/// Whether two operands have one byte range, whatever their types.
bool is_same_place(tree a, tree b);

/// Whether two operands have one address and type. `depth` is as for `is_same_value`.
bool is_same_memory(tree a, tree b, int depth = 0);

/// Whether two operands are written alike, so that code may have one for the other. The same memory
/// is not enough for that, since GCC draws conclusions from the type of an access.
bool is_same_operand(tree a, tree b);

/// The operand as GCC's oracle may compare it with those of other iterations. What `restrict` says
/// in an inlined callee holds only within one call.
tree across_iterations(tree place);

/// The variable that a pointer is known to point into, else the pointer that it derives from.
/// `is_aliased` is set if the way there leads through a variable of the user's.
tree target_of(tree pointer, bool* is_aliased = nullptr);

/// What the PHI node gets along its first edge that is no back edge. Needs dominators.
tree entry_argument(gphi* phi);

/// Stands for all addresses that are derived from one variable, by the same loads.
using Root = Index;

class Roots {
 public:
  /// Of a memory operand or an address. Needs dominators.
  Root of(tree expression) { return find(expression, 0); }

 private:
  Root find(tree expression, int steps);

  std::map<std::tuple<tree, Root, std::int64_t>, Root> roots_;
};

}  // namespace tbda::plugin
