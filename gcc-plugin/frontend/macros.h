// What a name meant to the preprocessor at a place that the parser has long passed.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// From now on, keeps the macros that are undefined. Only for the languages that have any.
void watch_macros();

/// As it follows `#define`, or null. The text lives as long as the unit.
const std::string* macro_at(location_t place, std::string_view name);

/// Whether the name is a macro without parameters there; with `is_called`, any macro.
bool is_macro(location_t place, std::string_view name, bool is_called = false);

/// The first of the words that the preprocessor would replace there, or nothing. A word that ends
/// in "(" stands before arguments.
std::string_view macro_among(location_t place, std::initializer_list<std::string_view> words);

/// The macros of C there that a word of a patch's own could be, spelled as for `macro_among`. Only
/// for when the unit has been parsed.
std::vector<std::string> lower_case_macros_at(location_t place);

/// Whether the parser has read the one place before the other.
bool precedes(location_t earlier, location_t later);

}  // namespace tbda::plugin
