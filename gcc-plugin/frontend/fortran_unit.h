// What a Fortran unit's source says beyond the file of a loop: in the files that it includes, and
// in the modules that it uses. gfortran's trees keep no trace of a name that no code needs.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// The paths of its own file and of those that it includes. One may be empty.
const std::set<std::string>& files_of_unit();

/// Whether the name may mean something other than the intrinsic function.
bool may_be_redefined(std::string_view intrinsic);

/// Whether a USE, here or in a module that the unit uses, may take the name from a variable or give
/// it to another.
bool may_be_renamed(std::string_view name);

/// Whether a module that the unit uses may give the name the attribute PROTECTED.
bool may_be_protected(std::string_view name);

/// To the compiled code that is an integer.
bool may_be_cray_pointer(std::string_view name);

/// Whether a macro, or a file other than `file`, may declare a dummy argument `intent(in)`.
bool may_have_intent_in_from_elsewhere(const char* file, std::string_view name);

/// The names that may be those of statement functions, in any of its procedures.
const std::set<std::string_view>& statement_functions_of_unit();

/// Whether a NAMELIST statement has the name.
bool is_in_namelist_statement(std::string_view name);

/// Whether the statement there may give a POINTER another shape than its target has.
bool may_remap_at(location_t location);

/// Whether the name is a macro without parameters anywhere; with `is_called`, any macro.
bool is_fortran_macro(std::string_view name, bool is_called);

/// Whether the definition of a macro has the word, which is in lower case.
bool is_in_fortran_macro(std::string_view word);

/// Whether the loop on this line has a macro that may stand for EXIT or CYCLE.
bool may_have_jump_in_macro(const char* file, std::uint32_t loop);

/// Whether a macro or an included file may give a SAVE to a variable that `file` declares.
bool may_be_saved_from_elsewhere(const char* file, std::string_view name);

/// "FILE:LINE" of a comment that -fopenmp would take for code, or nothing.
const std::string& stray_sentinel_in_unit();

}  // namespace tbda::plugin
