// What the system's libraries can do with the pointers in the memory that they are given.
#pragma once

#include "gcc-plugin/analysis/library/library.h"

namespace tbda::plugin {

inline bool is_function_pointer(tree type) {
  return POINTER_TYPE_P(type) && FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type));
}

/// Given an object of this type, the bytes in which a library may keep pointers of its own.
/// Otherwise `format::whole_object`, since it may hand the address back to code that knows what
/// lies around.
std::uint64_t reach_into(tree type);

std::uint64_t reach_of_argument(gcall* call, unsigned position);

/// Whether a function with known effects may move pointers into or out of elements of this type.
bool moves_pointers(gcall* call, tree element);

/// What a program writes out in one of these ways, it may read back.
bool passes_bytes_through_file(gcall* call, const Effects& effects);
bool may_print_address(gcall* call);

/// Whether a library takes for characters what may be the bytes of a pointer.
bool passes_pointers_as_characters(gcall* call, unsigned position);

}  // namespace tbda::plugin
