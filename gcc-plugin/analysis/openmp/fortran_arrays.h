// What gfortran's code shows of the shapes of its arrays.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin::openmp {

/// Whether the memory operand, which may be null, is a member of a descriptor.
bool is_in_descriptor(tree place);

/// Of the type of a descriptor, without the dimensions of a coarray's images.
int rank_of(tree descriptor);

/// By the type of the variable, or of its descriptor.
bool is_coarray(tree type);

/// Of an SSA name, or of a memory operand. The span of a POINTER is no stride: other code has the
/// size of an element in its place.
format::LayoutRole layout_role_of(tree source);

/// Whether it may set a POINTER whose subscripts run across the rows of its target.
bool may_remap_pointer(gimple* statement);

/// For a stride that gfortran corrects for an array without elements, or in a descriptor that has 0
/// for 1, the value before that. Otherwise null.
tree uncorrected_stride(tree name);

/// For a stride of a dummy argument of explicit shape, that argument and the number of its
/// subscripts that run within one stride.
std::optional<std::pair<tree, int>> dummy_with_stride(tree name);

/// The number of subscripts of an array type without a descriptor. 0 for any other type.
int declared_rank(tree type);

/// Whether the last extent of such a type can be believed, if it is above 1. It may be `*`, or the
/// 1 or the 2 that old code has for that.
bool has_last_extent(tree type);

/// Whether it is the last member of a COMMON block, and its last extent is 1. Old code says so for
/// an array whose length another procedure declares.
bool is_open_end_of_common(tree member);

/// Whether its last extent is `*`, and each of its subscripts starts at 1.
bool has_assumed_size_from_one(tree type);

/// `array.dim[dimension].member`, as a descriptor has it.
struct BoundInDescriptor {
  tree array;
  int dimension;
  std::string_view member;
};
std::optional<BoundInDescriptor> bound_in_descriptor(tree place);

/// For a bound that is loaded from a temporary descriptor, as `size` does, what has just been
/// stored there. Otherwise null.
tree stored_bound(tree name);

/// The lower bound in a descriptor of rank one, and null for any other.
tree only_lower_bound(tree descriptor);

/// A subscript, and the bounds that the declaration gives it.
struct BoundedSubscript {
  tree value;
  std::int64_t low;
  std::int64_t high;
};

/// Those of an element of an array whose shape is constant, except the last.
std::vector<BoundedSubscript> bounded_subscripts(tree element);

}  // namespace tbda::plugin::openmp
