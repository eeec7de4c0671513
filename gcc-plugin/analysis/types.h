// Which values a type holds, and what its arithmetic does beyond them. A word has 64 bits.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

inline bool is_integer_or_pointer(tree type) {
  return INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type);
}

/// An integer or a pointer that fits a word.
inline bool is_countable_type(tree type) {
  return is_integer_or_pointer(type) && TYPE_PRECISION(type) <= 64;
}

/// gfortran's record of where an array lies.
inline bool is_descriptor(tree type) {
  return lang_GNU_Fortran() && TREE_CODE(type) == RECORD_TYPE && TYPE_LANG_FLAG_1(type);
}

/// Whether a valid program may overflow this integer or pointer type.
inline bool can_wrap(tree type) { return !POINTER_TYPE_P(type) && !TYPE_OVERFLOW_UNDEFINED(type); }

/// Whether type `wide` has every value of type `narrow`.
bool holds_values_of(tree wide, tree narrow);

/// Whether arithmetic in this type gives what it would in a word.
bool computes_as_word(tree type);

/// Whether a value is the same word before and after this conversion.
bool keeps_word(tree from, tree to);

/// A GENERIC conversion, which takes a pointer for unsigned.
tree converted(tree value, tree type);

inline tree word(std::uint64_t value) { return build_int_cstu(uint64_type_node, value); }

}  // namespace tbda::plugin
